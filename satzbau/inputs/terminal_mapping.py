"""Map the tokens that a user typed to a grammar's terminals."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from satzbau.core import tagging
from satzbau.core.arrays import compute_offsets
from satzbau.core.corpora import Column, Corpus, normalise_language
from satzbau.core.grammars import Grammar, get_base_tag
from satzbau.core.tagging import STTS, TERMINATOR_TAGS, Preparation, normalise_stts
from satzbau.inputs.token_classes import TokenClassifier

_PUNCTUATION = frozenset(",.?!")
_WORD_PUNCTUATION = ',.?!;:"“”„«»…'
# Above this share of STTS terminals a grammar counts as STTS, which tolerates a misspelt one.
_MIN_STTS_SHARE = 0.75


class Tagged(NamedTuple):
    """The terminals of one string, and its words if it has any."""

    tags: list[str]
    words: list[str] | None = None
    readings: list[str] | None = None
    """The text of each token's readings, or "" where none are given."""


def _is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


class TerminalMapping:
    """Converts typed tokens to the terminals of one grammar."""

    def __init__(self, grammar: Grammar, preparation: Preparation | None = None) -> None:
        self.used = frozenset(grammar.tags)
        # `normalise_stts` accepts lower case, but words such as 'art' are not tags.
        tags = [t for t in map(get_base_tag, self.used) if t == t.upper() and normalise_stts(t)]
        self.is_stts = len(tags) > _MIN_STTS_SHARE * len(self.used)
        settings = preparation or Preparation()
        tag_map = tagging.read_tag_map(Path(settings.tag_map)) if settings.tag_map else None
        source_tags = tag_map.list_source_tags(self.used) if tag_map else self.used
        self._tagset = tagging.identify_tagset(source_tags)
        self._tagset_name = settings.tagset or (self._tagset.name if self._tagset else None)
        self.has_tagger = self.is_stts or self._tagset_name in ("stts", "upos", "xpos")
        is_lexical = any(terminal.islower() and terminal[1:] for terminal in self.used)
        self._has_words = self._tagset_name == "words" or (not self._tagset_name and is_lexical)
        self._spellings = {tagging.fold_terminal(word): word for word in sorted(self.used)}
        self.is_closed = self.has_tagger or bool(grammar.declared_terminals)
        self.known = self.used | grammar.declared_terminals
        if self.is_stts:
            self.known |= {*STTS, *TERMINATOR_TAGS}
        elif self.has_tagger and self._tagset and not tag_map:
            self.known |= set(self._tagset.tags)
        self.tagset = tagging.identify_tagset(STTS) if self.is_stts else self._tagset
        self._grammar, self._language = grammar, settings.language

    def is_known(self, tag: str) -> bool:
        """Return whether `tag` is in `known`, or is a split form of a tag of the tagset."""
        base = get_base_tag(tag)
        return tag in self.known or (self.has_tagger and base in self.known and base != tag)

    def build_corpus(self, rows: Sequence[Tagged]) -> Corpus:
        """Return one utterance per row, with the token classes that the grammar needs."""
        corpus = Corpus.from_words(
            compute_offsets(np.array([len(row.tags) for row in rows], np.intp)),
            Column.from_strings(word for row in rows for word in row.words or row.tags),
            tags=Column.from_strings(tag for row in rows for tag in row.tags),
        )
        readings = (text for row in rows for text in row.readings or [""] * len(row.tags))
        language = normalise_language(self._language or "") or ("deu" if self.is_stts else "")
        corpus = corpus.annotate(readings=Column.from_strings(readings))
        return TokenClassifier([self._grammar], self.tagset).classify(corpus, language)

    def strip_readings(self, token: str) -> tuple[str, str]:
        """Split `Hund/NN[gen=m]` into the token and its readings, which may be empty."""
        return (token, "") if token in self.known else tagging.split_readings(token)

    def read(self, tokens: Sequence[str]) -> Tagged | None:
        """Map `tokens` (tags or word/TAG pairs) to terminals; return None for untagged words."""
        pairs = list(map(self.strip_readings, tokens))
        tagged = self._read_tags([token for token, _ in pairs])
        if tagged is None or not any(text for _, text in pairs):
            return tagged
        # Punctuation may have been dropped, so only the other tokens are aligned.
        texts = (text for token, text in pairs if _is_word(token))
        return tagged._replace(
            readings=[next(texts, "") if _is_word(t) else "" for t in tagged.tags]
        )

    def _read_tags(self, tokens: Sequence[str]) -> Tagged | None:
        pairs = [self._split_token(token) for token in tokens]
        if not self.is_stts:
            return self._read_other_tagset(tokens, pairs)
        # `art nn` and `der/art` have tags in lower case, but `Art` alone is a word.
        raised = [(word, tag if tag in self.known else tag.upper()) for word, tag in pairs]
        tags = [tag for _, tag in raised if tag not in _PUNCTUATION]
        if self.known.issuperset(tags) and (len(tags) > 1 or not "".join(tokens).istitle()):
            pairs = raised
        content = [tag for _, tag in pairs if tag not in _PUNCTUATION]
        if not any(tag in self.known for tag in content) and not all(map(str.isupper, content)):
            return None
        refined = ((word, self._get_terminal(word, tag)) for word, tag in pairs)
        kept = [(word, tag) for word, tag in refined if not self._is_ignored(tag)]
        words = [word or tag for word, tag in kept] if any(word for word, _ in kept) else None
        return Tagged([tag for _, tag in kept], words)

    def _read_other_tagset(
        self, tokens: Sequence[str], pairs: list[tuple[str, str]]
    ) -> Tagged | None:
        if self._has_words and not all(word for word, _ in pairs):
            return Tagged([word for token in tokens for word in self._match_word(token)])
        if self.has_tagger:
            pairs = [p for p in pairs if p[1] in self.used or p[1] not in _PUNCTUATION]
        words, tags = [word for word, _ in pairs], [tag for _, tag in pairs]
        if all(words):
            return Tagged(tags, words)
        if not self.has_tagger:
            return Tagged(list(tokens))
        has_tags = 2 * sum(tag in self.known for tag in tags) > len(tags)
        return Tagged(tags) if has_tags or all(map(str.isupper, tags)) else None

    def _match_word(self, token: str) -> list[str]:
        """Return `token` as the grammar spells it, with only the punctuation that it uses."""
        if token in self.known:
            return [token]
        if spelling := self._spellings.get(tagging.fold_terminal(token)):
            return [spelling]
        word = token.strip(_WORD_PUNCTUATION)
        before, _, after = token.partition(word) if word else (token, "", "")
        matched = [self._spellings.get(tagging.fold_terminal(word), word)] if word else []
        return [
            *filter(self.used.__contains__, before),
            *matched,
            *filter(self.used.__contains__, after),
        ]

    def _split_token(self, token: str) -> tuple[str, str]:
        word, _, tag = token.rpartition("/")
        return (word, tag) if word and tag and token not in self.known else ("", token)

    def _get_terminal(self, word: str, tag: str) -> str:
        if tag in _PUNCTUATION:
            word, tag = tag, "$," if tag == "," else "$."
        refined = f"${word}" if tag == "$." else f"{tag}_{word.lower()}"
        return refined if refined in self.used else tag

    def _is_ignored(self, tag: str) -> bool:
        """Return whether `tag` is punctuation that the grammar does not use."""
        if tag in TERMINATOR_TAGS:
            return self.used.isdisjoint(TERMINATOR_TAGS)
        return tag in ("$,", "$(") and tag not in self.used

    def tag_texts(self, texts: Sequence[str], settings: Preparation) -> list[Tagged]:
        """Tag `texts` in the grammar's tagset. Penn tags imply English by default."""
        language = settings.language or ("eng" if self._tagset is tagging.PENN_TAGSET else None)
        tagset = settings.tagset if self.is_stts and not settings.tag_map else self._tagset_name
        corpus = tagging.tag_texts(
            texts, replace(settings, tagset=tagset, language=language), self.used
        )
        readings = Column.from_constant("", len(corpus.words))
        if self._grammar.has_token_features:
            language = normalise_language(language or "deu")
            readings = tagging.add_readings(corpus, self.tagset, language).annotations["readings"]
        return [
            Tagged(
                corpus.tags_of(i),
                corpus.words_of(i),
                readings.get_slice(*corpus.offsets[i : i + 2]),
            )
            for i in range(len(corpus))
        ]

    def adjust_preparation(self, settings: Preparation) -> Preparation:
        """Extend `settings` so that the grammar's punctuation and split tags are produced."""
        tags = self._tagset.tags if self._tagset else STTS
        refined = sorted(tag for tag in self.used if tag not in tags and get_base_tag(tag) in tags)
        return replace(
            settings,
            keep_commas=settings.keep_commas or not self._is_ignored("$,"),
            keep_terminator=settings.keep_terminator or not self._is_ignored("$."),
            split=(*settings.split, *refined),
        )
