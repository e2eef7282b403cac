"""Words, probabilities and corpus frequencies for the strings sampled from a grammar."""

from dataclasses import dataclass, replace

import numpy as np

from satzbau.analysis.word_sampling import sample_words
from satzbau.core import pcfg
from satzbau.core.arrays import Floats, Ints
from satzbau.core.grammars import Grammar, get_class_tag
from satzbau.core.pcfg import Strings
from satzbau.core.textio import format_tagged_tokens
from satzbau.inputs import PreparedCorpus, rank_by_frequency

_MIN_CANDIDATE_COUNT = 2000


@dataclass(frozen=True)
class GeneratedString:
    """A sampled string. `count` is its frequency in the corpus, or None without a corpus."""

    words: list[str]
    tags: list[str]
    log_probability: float
    count: int | None

    @property
    def text(self) -> str:
        return " ".join(format_tagged_tokens(self.words, self.tags)) or "ε"


@dataclass(frozen=True)
class SampleDescriber:
    """Converts sampled strings to `GeneratedString`s. `probabilities` has shape (rules,)."""

    grammar: Grammar
    probabilities: Floats
    corpus: PreparedCorpus | None
    rng: np.random.Generator

    def describe(self, strings: Strings) -> list[GeneratedString]:
        tags = replace(strings, symbols=tuple(map(get_class_tag, strings.symbols)))
        words = list(tags)
        counts: list[int | None] = [None] * len(strings)
        if self.corpus is not None:
            words = sample_words(strings, self.corpus.corpus, self.rng)
            counts = count_in_corpus(self.corpus.strings, strings).tolist()
        columns = words, tags, self._compute_log_probabilities(strings).tolist(), counts
        return [GeneratedString(*row) for row in zip(*columns, strict=True)]

    def find_likeliest_unseen(self, draws: Strings, limit: int) -> list[GeneratedString]:
        """Rank the most frequent `draws` that the corpus lacks by their exact probabilities."""
        assert self.corpus is not None
        unseen = draws.deduplicate()[0]
        is_unseen = count_in_corpus(self.corpus.strings, unseen) == 0
        candidates = rank_by_frequency(unseen, is_unseen, max(_MIN_CANDIDATE_COUNT, 4 * limit))
        unseen = unseen.take(np.sort(candidates))
        ranking = np.argsort(-self._compute_log_probabilities(unseen).round(9), kind="stable")
        return self.describe(unseen.take(ranking[:limit]))

    def _compute_log_probabilities(self, strings: Strings) -> Floats:
        distinct, string_ids = strings.deduplicate()
        inside = pcfg.parse(self.grammar, distinct).compute_inside(self.probabilities)
        return inside.log_probabilities[string_ids]


def count_in_corpus(corpus: Strings, strings: Strings) -> Ints:
    """Return the frequency in `corpus` of each of `strings`; shape (strings,)."""
    codes = {symbol: code for code, symbol in enumerate(corpus.symbols)}
    recoded = np.array([codes.setdefault(s, len(codes)) for s in strings.symbols], np.intp)
    combined, string_ids = Strings(
        np.concatenate([corpus.tokens, recoded[strings.tokens]]),
        np.concatenate([corpus.offsets[:-1], strings.offsets + len(corpus.tokens)]),
        tuple(codes),
        np.concatenate([corpus.counts, np.zeros_like(strings.counts)]),
    ).deduplicate()
    return combined.counts[string_ids[len(corpus) :]]
