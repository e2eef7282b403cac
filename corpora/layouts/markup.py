"""Removal of the pauses, comments and time stamps of GAT 2, subtitles and informal transcripts."""

import re
from collections.abc import Sequence

from satzbau.core.corpora.layouts.prefixes import BRACKETED_TIME
from satzbau.core.corpora.layouts.rows import Rows

_EVENT = (
    r"(?:lach|läch|kicher|hust|seufz|räusper|wein[te]|schrei[te]|flüster|sing[ts]|nick[ts]|nies"
    r"|gähn|stöhn|zeigt|pause|musi[kc]|geräusch|applaus|laugh|giggl|chuckl|cough|sigh|crie|cry"
    r"|whisper|noise|nods|points)[^][(){}<>*\n]{0,60}"
)
_UNINTELLIGIBLE = re.compile(
    r"[(\[]{1,2}(?:(?:unv(?:erst\w*)?\b|inaudible|unintelligible|unclear)[^][()\n]{0,40})[])]{1,2}"
    r"|(?<!\()\((?: +|\?+|x{2,}(?: x{2,})*)\)",
    re.IGNORECASE,
)
_NON_SPEECH = re.compile(
    rf"""\(\( [^()\n]* (?:\([^()\n]*\)[^()\n]*)? \)\)           # ((hustet))
      | \( (?: \.+ | -+ | … | \d*[.,]\d+\ ?s? | \d+\ ?(?:s|se[kc]\.?)? ) \)  # pauses
      | \[ (?: \.\.\. | … ) \]
      | \x15[^\x15\n]*\x15 | •\d+_\d+• | \b\d+_\d+$           # CHAT's time marks
      | °h+\b | \bh+°                                          # breathing
      | <<[^<>\n]*>(?!\ ?\[[^\w\s])                            # <<lachend> ...>
      | \{{[^{{}}\n]*\}} | ♪[^♪\n]*♪ | </?(?:font|c|v|lang)\b[^<>\n]*>(?!\ ?\[)
      | \({_EVENT}\) | \[{_EVENT}\] | \*{_EVENT}\* | <{_EVENT}>(?!\ ?\[)""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_TIME = re.compile(BRACKETED_TIME)
_UNCERTAIN = re.compile(r"\(([^()?\n]+)\?\)")
# Square brackets around words. `[x 3]` and `[e]` are CHAT codes.
_BRACKETED_WORDS = re.compile(r"\[(?!x ?\d|e\]) ?[^\W\d_][^][\n]*\]")
_STAGE_DIRECTION = re.compile(r"(?<!\S)\([^()\n]+\)(?!\w)")
_MIN_PAIRED_RATIO = 0.7

_GAT_SIGN = re.compile(r"°h|h°|\(-+\)|\(\d\.\d+\)|<<\w+>|^=|=$", re.MULTILINE)
_ACCENTED_WORD = re.compile(r"\b(?:[a-zäöüß]+[A-ZÄÖÜ]{2}|[A-ZÄÖÜ]{2,}[a-zäöüß]{2})\w*")
_CAPITALS = re.compile(r"\b\w*[A-ZÄÖÜ]{2}\w*")
_GAT_REPLACEMENTS = (
    (re.compile(r"(?<=[^\W\d]):+|!(?=\w)|(?<=[A-ZÄÖÜ])!(?=\w)"), ""),  # lengthening, accents
    (re.compile(r"(?<=\w)[_=](?=(?:s|n|ne|nen|m)\b)"), "'"),  # clitics
    (re.compile(r"=(?<![\[&]=)|(?<=\b\w)_|(?<=\w)_(?=äh)"), " "),  # latching
    (re.compile(r"(?<=\w)-(?=[] >]*$)", re.MULTILINE), ""),  # level pitch
)
_MARKUP_CHARACTERS = "([{<°#*=•♪\x15_"


def strip_markup(rows: Rows, *, is_transcript: bool) -> list[str]:
    """Return the spoken words and the punctuation of each row. CHAT's word codes remain.

    Args:
        rows: The utterances.
        is_transcript: Whether the file has labels, numbers or times, and may therefore be GAT 2.
    """
    text = "\n".join(rows.texts)
    is_accented = is_transcript and len(_ACCENTED_WORD.findall(text)) > len(rows.texts) / 10
    if not is_accented and not any(char in text for char in _MARKUP_CHARACTERS):
        return rows.texts
    is_gat = is_accented or (is_transcript and bool(_GAT_SIGN.search(text)))
    text = _NON_SPEECH.sub(" ", _UNINTELLIGIBLE.sub(" xxx ", _TIME.sub(" ", text)))
    text = _UNCERTAIN.sub(r"\1", text)
    if is_gat and _has_overlaps(text.split("\n"), rows.speakers):
        text = _BRACKETED_WORDS.sub(lambda match: match[0][1:-1], text)
    else:
        text = _BRACKETED_WORDS.sub(" ", text)
    if is_gat:
        for pattern, replacement in _GAT_REPLACEMENTS:
            text = pattern.sub(replacement, text)
    elif any(rows.speakers):  # In GAT 2, parentheses enclose uncertain words.
        text = _STAGE_DIRECTION.sub(" ", text)
    if is_accented:
        text = _CAPITALS.sub(lambda match: match[0].lower(), text)
    return list(map(str.strip, text.split("\n")))


def _has_overlaps(texts: Sequence[str], speakers: Sequence[str]) -> bool:
    """Return whether square brackets mark simultaneous speech, and thus occur in adjacent turns."""
    indices = {index for index, text in enumerate(texts) if _BRACKETED_WORDS.search(text)}
    if not speakers or not indices:
        return False
    paired_count = sum(
        any(other in indices and speakers[other] != speakers[index] for other in neighbours)
        for index in indices
        for neighbours in [(index - 1, index + 1)]
    )
    return paired_count >= _MIN_PAIRED_RATIO * len(indices)
