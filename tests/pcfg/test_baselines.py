"""Test the prequential n-gram models and the bigram noise against literal implementations."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from satzbau.core import pcfg
from satzbau.core.grammars import compile_text
from satzbau.core.pcfg.ngrams import NGRAM_ORDERS, predict_prequentially


class LiteralKneserNey:
    """Interpolated Kneser-Ney, which recomputes every count from the list of seen 4-grams."""

    def __init__(self, outcome_count):
        self.outcome_count, self.seen = outcome_count, []

    def get_probability(self, gram):
        if not gram:
            return 1 / self.outcome_count
        longer = self.seen if len(gram) == 4 else {seen[-len(gram) - 1 :] for seen in self.seen}
        counts = Counter(g[-1] for g in longer if g[-len(gram) : -1] == gram[:-1])
        lower = self.get_probability(gram[1:])
        if not counts:
            return lower
        return (max(counts[gram[-1]] - 0.75, 0) + 0.75 * len(counts) * lower) / counts.total()

    def score_text(self, text, is_counted):
        padded, total = f"^^^{text}$", 0.0
        for index in range(len(text) + 1):
            total += math.log(self.get_probability(gram := padded[index : index + 4]))
            self.seen += [gram] * is_counted
        return total


def sample_texts(seed, alphabet="abc", count=40):
    rng = np.random.default_rng(seed)
    return ["".join(rng.choice(list(alphabet), rng.integers(1, 7))) for _ in range(count)]


@pytest.mark.parametrize("training_count", [None, 25])
@pytest.mark.parametrize("alphabet", ["a", "aab", "abcdefghijklmnopqrstuvwxyz"])
def test_kneser_ney_matches_literal_implementation(alphabet, training_count):
    texts = sample_texts(0, alphabet)
    strings, string_ids = pcfg.Strings.from_sequences(texts).deduplicate()
    oracle = LiteralKneserNey(len(strings.symbols) + 1)
    expected = [oracle.score_text(t, i < (training_count or 40)) for i, t in enumerate(texts)]
    actual = predict_prequentially("kneser_ney", strings, string_ids, training_count)
    assert actual == pytest.approx(expected)


def test_literal_kneser_ney_is_normalised():
    oracle = LiteralKneserNey(4)
    for text in sample_texts(1):
        oracle.score_text(text, True)
    for context in ("^^^", "^ab", "ccc", "bca"):
        assert sum(oracle.get_probability(context + tag) for tag in "abc$") == pytest.approx(1)


@pytest.mark.parametrize("name", NGRAM_ORDERS)
def test_prequential_dirichlet_score_equals_marginal_likelihood(name):
    strings, string_ids = pcfg.Strings.from_sequences(sample_texts(2)).deduplicate()
    expected = pcfg.compute_baselines(strings).scores[name]
    assert predict_prequentially(name, strings, string_ids).sum() == pytest.approx(expected)


def fit_grammar(text, texts):
    strings = pcfg.Strings.from_sequences(texts).deduplicate()[0]
    forest = pcfg.parse(compile_text(text), strings)
    return strings, pcfg.add_bigram_fit(forest, pcfg.score_grammar(forest))


def test_bigram_noise_alone_equals_exact_marginal():
    texts = sample_texts(3, "abcdefgh", 12)
    strings, fit = fit_grammar("S -> 'x'", texts)
    seen, expected = defaultdict(Counter), -math.log(len(texts) + 1)
    for text in texts:
        for previous, tag in zip(f"^{text}", f"{text}$", strict=True):
            total = seen[previous].total() + 0.3 * (len(strings.symbols) + 1)
            expected += math.log((seen[previous][tag] + 0.3) / total)
            seen[previous][tag] += 1
    assert fit.bigram_noise_only.log_likelihood == pytest.approx(expected)
    assert fit.bigram.log_likelihood == pytest.approx(expected)


def test_gain_over_ngrams_is_zero_without_parses_and_large_for_long_dependencies():
    texts = [f"{tag}xxxx{tag}" for tag in "ab"] * 200
    strings, fit = fit_grammar("S -> 'a' X 'a' | 'b' X 'b'\nX -> 'x' 'x' 'x' 'x'", texts)
    baselines = pcfg.compute_baselines(strings)
    grammar_lead = fit.strict.log_likelihood - baselines.scores[baselines.best]
    assert grammar_lead > 400 * math.log(2)
    assert baselines.compute_gain(fit.strict) == pytest.approx(grammar_lead, abs=10)
    assert baselines.compute_gain(fit_grammar("S -> 'y'", texts)[1].strict) == 0
