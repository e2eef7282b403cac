"""Conversion of CoNLL-U Plus, spaCy's output and misplaced tags to standard CoNLL-U."""

import re

from satzbau.core.corpora.conllu_lines import Field
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.reading import Document

_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_STANDARD_NAMES = [field.name for field in Field]
# The FORM and LEMMA of spaCy's whitespace tokens may be tabs or line ends.
_SPACE_TOKEN = re.compile(r"^(\d+)\t\s*\t(?:_\t)?(?:SPACE\t\S*|\S+\t_SP)\t", re.MULTILINE)
_UNIVERSAL_TAGS = {
    *("ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN"),
    *("PUNCT", "SCONJ", "SYM", "VERB", "X", "SPACE", "CONJ", "PRT"),
}
_MIN_UNIVERSAL_SHARE = 0.7


class VariantConverter:
    """Convert the blocks of one file in order. A `global.columns` comment holds until the next."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._names = _STANDARD_NAMES
        self._word_id = 0

    def convert_block(self, text: str, first_line: int) -> str:
        """Return `text`, which starts at line `first_line`, with the ten standard columns."""
        if self._names != _STANDARD_NAMES or "global.columns" in text:
            lines = enumerate(text.split("\n"), first_line)
            text = "\n".join([self._reorder_fields(line, number) for number, line in lines])
        if "\tSPACE\t" in text or "\t_SP\t" in text:
            text = _SPACE_TOKEN.sub(r"\1\t_\t_\tSPACE\t_SP\t", text)
        return text

    def _reorder_fields(self, line: str, number: int) -> str:
        if declaration := _DECLARATION.match(line):
            self._names = declaration[1].upper().split()
            if "FORM" not in self._names:
                cause, remedy = "global.columns does not name FORM", "Declare the words as FORM."
                raise self._document.make_error(cause, remedy, "conllu-syntax", line=number)
        is_comment = line.startswith("#") and (self._names[0] == "ID" or "\t" not in line)
        if self._names == _STANDARD_NAMES or is_comment or not line.strip():
            self._word_id = 0
            return line
        values = line.rstrip().split("\t") if "\t" in line else line.split()
        if len(values) != len(self._names):
            cause = (
                f"this line has {len(values)} fields, but global.columns names {len(self._names)}"
            )
            remedy = "Separate the fields with tabs, and write _ for an empty one."
            raise self._document.make_error(cause, remedy, "conllu-syntax", line=number, text=line)
        self._word_id += 1
        fields = {"ID": str(self._word_id), **dict(zip(self._names, values, strict=True))}
        return "\t".join([fields.get(name, "_") for name in _STANDARD_NAMES])


def assign_tag_columns(upos: Column, xpos: Column) -> tuple[Column, Column]:
    """Return the universal and the language-specific tags, whichever column each is in."""
    if not any(upos.values) or _is_universal(upos):
        return upos.map(str.upper), xpos
    if _is_universal(xpos):
        return xpos.map(str.upper), upos
    return Column.from_constant("", len(upos)), xpos.fill_empty(upos)


def _is_universal(tags: Column) -> bool:
    count = tags.mask(lambda tag: tag.upper() in _UNIVERSAL_TAGS).sum()
    return bool(count > _MIN_UNIVERSAL_SHARE * tags.mask(str.isalpha).sum())
