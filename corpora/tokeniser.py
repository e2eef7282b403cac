"""Tokenisation of utterances in any script into words, commas and a terminator."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import compute_offsets, take_runs
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.corpora.reading import ReadResult
from satzbau.core.corpora.scanning import split_lines
from satzbau.core.corpora.sentences import WORD_PERIOD, mark_word_periods

UNINTELLIGIBLE_MARKERS = frozenset({"xxx", "yyy", "www", "xx", "yy", "Xxx", "XXX"})

_PUNCTUATION_VARIANTS = {
    ",": "，、،､፣;；؛‡–—―",
    ".": "。．｡।॥۔።։",
    "?": "？؟፧‽⁇⁈⁉",
    "!": "！‼",
    "...": "…",
    ":": "：",
    "'": "’´`ʼ",
    "-": "‐‑",
}
_CANONICAL = {char: text for text, symbols in _PUNCTUATION_VARIANTS.items() for char in symbols}
# Zero-width joiners are orthographic in Persian and Indic scripts, as are ׳ and ־ in Hebrew.
_KEPT_SYMBOLS = frozenset(",.?!:'-_/&%·\u200c\u200d׳־" + WORD_PERIOD)
_CHAT_TERMINATOR = re.compile(r'\+[./"!=]{0,3}[.?!]$')
_TOKEN = re.compile(
    rf"""(?: [^\W\d_] [.{WORD_PERIOD}] ){{2,}}                    # z.B.
      | (?: [^\s,.?!:] | (?<=\d) [,.:] (?=\d) )+                # a word, or 1,5
      | [.?!]+ | [,:]""",
    re.VERBOSE,
)
_LENGTHENING = re.compile(r"(?<=[^\W\d]):+(?=[^\W\d])")
_MARKUP = re.compile(r"</?(?:[biu]|em|strong)>")  # as in subtitles
# Only pairing distinguishes single quotes from the apostrophes of 'ne and hab'.
_SINGLE_QUOTES = re.compile(r"['‘‚](?<!\w.)(\w(?:[^'‘’‚\n]|(?<=\w)['’](?=\w))*+)(?<! )['’‘](?!\w)")


def is_terminator(token: str) -> bool:
    """Return whether a token from `split_chunk` ends an utterance."""
    return token in (".", "?", "!") or token.startswith("+")


@lru_cache(maxsize=1 << 16)
def split_chunk(chunk: str) -> tuple[str, ...]:
    """Split a whitespace-delimited chunk into words, commas and terminators."""
    if chunk.isalpha():
        return (chunk,)
    if terminator := _CHAT_TERMINATOR.search(chunk):
        return (*_split_punctuation(chunk[: terminator.start()]), terminator[0])
    return _split_punctuation(chunk)


def _split_punctuation(chunk: str) -> tuple[str, ...]:
    text = _LENGTHENING.sub("", "".join(map(_normalise_character, chunk)))
    return tuple(filter(None, map(_normalise_token, _TOKEN.findall(text))))


def _normalise_character(char: str) -> str:
    """Normalise punctuation; drop quotes, brackets, prosody marks and invisible characters."""
    if char in _KEPT_SYMBOLS or char in _CANONICAL or char.isspace():
        return _CANONICAL.get(char, char)
    category = unicodedata.category(char)
    return char if category[0] in "LMN" or category == "Sc" else ""


def _normalise_token(token: str) -> str:
    if token[0] in ".?!":
        return "?" if "?" in token else "!" if "!" in token else "." if token == "." else "+..."
    if token == ":" or not token.strip("-"):
        return ","
    is_word = token.strip("'-_/·\u200c\u200d" + WORD_PERIOD)
    return token.replace(WORD_PERIOD, ".") if is_word else ""


def has_word(form: str) -> bool:
    """Return whether the token `form` of a tagged source is more than punctuation."""
    return any(replace_terminator(token) != "," for token in split_chunk(form))


def normalise_punctuation(form: str) -> str:
    """Return a comma, a terminator, or "" for non-separating punctuation (quotes, hyphens)."""
    return "" if form == "-" or has_word(form) else next(iter(split_chunk(form)), "")


def expand_chunks(
    offsets: NDArray[np.intp], chunks: Column, split: Callable[[str], Sequence[str]]
) -> tuple[NDArray[np.intp], Column]:
    """Replace each chunk with the tokens of `split(chunk)`, and update the line `offsets`."""
    splits = list(map(split, chunks.values))
    split_offsets = compute_offsets(np.fromiter(map(len, splits), np.intp))
    chunk_offsets, positions = take_runs(split_offsets, chunks.codes)
    return chunk_offsets[offsets], Column.from_strings(chain.from_iterable(splits)).take(positions)


def classify_punctuation(
    offsets: NDArray[np.intp], tokens: Column, is_word: NDArray[np.bool_]
) -> tuple[NDArray[np.bool_], Column]:
    """Return a mask of the tokens to keep, and each utterance's terminator.

    Words are kept, and so is the first punctuation token between two words, which becomes a comma.
    The terminator is the first one after the last word.
    """
    words_before = compute_offsets(is_word)
    punctuation = np.flatnonzero(~is_word)
    utterance = np.searchsorted(offsets, punctuation, side="right") - 1
    is_final = words_before[punctuation] == words_before[offsets[utterance + 1]]
    keep = is_word.copy()
    keep[punctuation] = ~is_final & (punctuation > offsets[utterance]) & is_word[punctuation - 1]

    symbols = tokens.take(punctuation).drop_unused_values()
    terminators = np.flatnonzero(is_final & symbols.mask(is_terminator))
    terminators = terminators[np.diff(utterance[terminators], prepend=-1) > 0]
    codes = np.full(len(offsets) - 1, len(symbols.values), np.int32)
    codes[utterance[terminators]] = symbols.codes[terminators]
    return keep, Column(codes, (*symbols.values, "")).drop_unused_values()


def replace_terminator(token: str) -> str:
    return "," if is_terminator(token) else token


def flag_unintelligible(offsets: NDArray[np.intp], words: Column) -> NDArray[np.bool_]:
    """Return a mask of the utterances that contain an unintelligible-speech marker."""
    markers = np.flatnonzero(words.mask(UNINTELLIGIBLE_MARKERS.__contains__))
    return np.diff(np.searchsorted(markers, offsets)) > 0


def tokenise_transcript(spoken: Column, **metadata: Any) -> ReadResult:
    """Tokenise the single-line utterances `spoken`. `metadata` gives other `Corpus` fields."""
    text = mark_word_periods(_MARKUP.sub("", "\n".join(spoken.values)))
    if any(quote in text for quote in "'‘‚"):
        text = _SINGLE_QUOTES.sub(r"\1", text)
    offsets, tokens = expand_chunks(*split_lines(text), split_chunk)
    is_word = tokens.mask(lambda token: replace_terminator(token) != ",")
    keep, terminator = classify_punctuation(offsets, tokens, is_word)
    words = tokens.take(keep).map(replace_terminator).drop_unused_values()
    offsets, positions = take_runs(compute_offsets(keep)[offsets], spoken.codes)
    words = words.take(positions)
    corpus = Corpus.from_words(offsets, words, terminator=terminator.take(spoken.codes), **metadata)
    return ReadResult(corpus, "transcript", flag_unintelligible(offsets, words))
