"""Reading gold-standard files and counting a tagger's errors against them."""

import html
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.corpora import read_texts
from satzbau.core.tagging.german.stts import STTS_TAGSET, normalise_stts
from satzbau.core.tagging.language_identification import identify_language
from satzbau.core.tagging.tagset import Tagset
from satzbau.core.tagging.tagsets import identify_tagset
from satzbau.core.tagging.wordlists import read_word_lists
from satzbau.core.textio import read_text

_FORMATS = "Give CoNLL or CoNLL-U with tags in column 5, or lines of a word, a tab and its tag."
_MAX_EXAMPLES = 4


class GoldToken(NamedTuple):
    word: str
    tag: str


def read_gold(
    path: Path, form: str = "written", tagset: Tagset = STTS_TAGSET
) -> list[list[GoldToken]]:
    """Read the sentences of a gold file. A contraction is one token.

    Args:
        path: A CoNLL, CoNLL-U or vertical file.
        form: `written` keeps the text; `transcript` removes commas and quotes and capitalises
            only nouns; `lower-case` also removes those capitals.
        tagset: The tags to read. Universal POS tags are read from column 4.
    """
    sentences = [_parse_sentence(rows, path, tagset) for rows in _split_sentences(read_text(path))]
    if not any(token.tag not in tagset.punctuation for tokens in sentences for token in tokens):
        raise InputError("the file has no tagged word", _FORMATS, code="empty-corpus", path=path)
    return (
        sentences if form == "written" else [_convert_sentence(s, form, tagset) for s in sentences]
    )


def identify_gold_language(path: Path) -> str:
    """Return `deu` for a gold file with STTS tags, and otherwise the language of its words."""
    sentences = read_gold(path, tagset=Tagset("xpos", "any tags"))
    tagset = identify_tagset(Counter(token.tag for tokens in sentences for token in tokens))
    if tagset is STTS_TAGSET:
        return "deu"
    corpus = read_texts([" ".join(token.word for token in tokens) for tokens in sentences]).corpus
    return identify_language(corpus, read_word_lists(())) or "deu"


def _convert_sentence(sentence: list[GoldToken], form: str, tagset: Tagset) -> list[GoldToken]:
    names = {tag for tag, value in tagset.universal.items() if value.startswith("PROPN")}
    nouns = tagset.nouns if tagset is STTS_TAGSET else names
    cased_tags = nouns if form == "transcript" else ()
    is_terminator = ("$.", *".?!").__contains__
    tokens = (
        t
        for t in sentence
        if t.tag not in tagset.punctuation
        or is_terminator(t.tag if tagset is STTS_TAGSET else t.word)
    )
    return [GoldToken(word if tag in cased_tags else word.lower(), tag) for word, tag in tokens]


def _split_sentences(text: str) -> Iterator[list[tuple[int, str]]]:
    """Yield the numbered lines of each sentence, which ends at an empty line or an XML tag."""
    rows: list[tuple[int, str]] = []
    for line_number, line in enumerate([*text.split("\n"), ""], 1):
        is_markup = line.startswith("<") and line.rstrip().endswith(">") and "\t" not in line
        if not line.strip() or is_markup:
            if rows:
                yield rows
            rows = []
        elif not line.startswith("#") or ("\t" in line and not line[1].isspace()):
            rows.append((line_number, line))


def _parse_sentence(rows: list[tuple[int, str]], path: Path, tagset: Tagset) -> list[GoldToken]:
    tokens: list[GoldToken] = []
    contraction, remaining_parts = "", 0
    for line_number, line in rows:
        cells = [cell.strip() for cell in line.split("\t" if "\t" in line else None)]
        make_error = partial(InputError, remedy=_FORMATS, path=path, line=line_number, text=line)
        if len(cells) < 2:
            raise make_error("this word has no tag", code="missing-tag")
        if len(cells) >= 5 and cells[0][:1].isdigit() and not _is_vertical(cells):
            first, _, last = cells[0].partition("-")
            if first.isdigit() and last.isdigit() and tagset is STTS_TAGSET:
                contraction, remaining_parts = cells[1], int(last) - int(first) + 1
            if not cells[0].isdigit():
                continue
            word, raw_tag = cells[1], cells[3 if tagset.name == "upos" else 4]
        else:
            word, raw_tag = html.unescape(cells[0]), cells[1]
        tag = normalise_stts(raw_tag, word) if tagset is STTS_TAGSET else raw_tag
        if tag is None:
            raise make_error(f"{raw_tag or 'an empty cell'} is not an STTS tag", code="unknown-tag")
        if contraction:
            tokens.append(GoldToken(contraction, "APPRART" if tag == "APPR" else tag))
        elif not remaining_parts:
            tokens.append(GoldToken(word, tag))
        contraction, remaining_parts = "", max(0, remaining_parts - 1)
    return tokens


def _is_vertical(cells: list[str]) -> bool:
    """Return whether a line that starts with a digit is a numeral and its tag, not CoNLL."""
    return normalise_stts(cells[1]) == cells[1] and normalise_stts(cells[4]) != cells[4]


@dataclass(frozen=True)
class Confusion:
    """Errors with the gold tag `gold` and the predicted tag `tagged`, with frequent `words`."""

    gold: str
    tagged: str
    count: int
    words: tuple[str, ...]


def count_confusions(errors: Iterable[tuple[GoldToken, str]]) -> list[Confusion]:
    """Group `errors`, pairs of a gold token and a predicted tag, by descending frequency."""
    words: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for token, tag in errors:
        words[token.tag, tag][token.word] += 1
    confusions = [
        Confusion(gold, tag, counts.total(), tuple(dict(counts.most_common(_MAX_EXAMPLES))))
        for (gold, tag), counts in words.items()
    ]
    return sorted(confusions, key=lambda c: (-c.count, c.gold, c.tagged))
