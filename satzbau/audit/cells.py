"""The display cells of a sheet, escaped so that a spreadsheet treats them as text."""

import re

from satzbau.audit.row_key import Item
from satzbau.core.textio import escape_csv_cell, replace_control_characters

# Text that a spreadsheet converts: a number, a date such as `3. Mai` or `Mai 3`, or a boolean.
_CONVERTIBLE = re.compile(r"\W*\d|\w+\W+\d[\W\d]*$|(true|false|wahr|falsch)\W*$", re.IGNORECASE)
# Where a formula would begin if the file were split at the wrong separator.
_INNER_FORMULA = re.compile(r"([,;]\s*)(?=[=+\-@])")


def format_text_cells(item: Item, *, for_csv: bool = True) -> dict[str, str]:
    """Return the display cells of `item`, keyed by column heading. A workbook needs no escapes."""
    tagged = " ".join(map("/".join, zip(item.words, item.tags, strict=True)))
    texts = {"utterance": format_utterance(item), "tagged": tagged, "transcript": item.transcript}
    texts = texts if item.has_words else dict.fromkeys(texts, "")
    texts["tags"] = " ".join(item.tags)
    texts = {key: replace_control_characters(" ".join(text.split())) for key, text in texts.items()}
    return {heading: _escape_cell(text) for heading, text in texts.items()} if for_csv else texts


def format_utterance(item: Item) -> str:
    return f"{' '.join(item.words)} {item.terminator}".strip()


def _escape_cell(text: str) -> str:
    text = text.replace('"', "”")
    text = _INNER_FORMULA.sub(r"\1'", text)
    return f"'{text}" if _CONVERTIBLE.match(text) else escape_csv_cell(text)
