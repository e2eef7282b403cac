"""The decision that `posterior`, `curve`, `report`, `diff` and `watch` share, and its control."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from satzbau.analysis.comparison.adequacy import find_inadequacy, review_objection
from satzbau.core import pcfg, tagging
from satzbau.core.arrays import Floats, Ints
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import Strings
from satzbau.inputs import PreparedCorpus, to_strings

_SCREENING_SIZE, _CONTROL_SIZE, _REVERSAL_SIZE = 500, 5000, 2000
# In nats per token: more than a tagger gains by imposing its word order on shuffled words.
_MAX_TAGGER_GAIN = 0.3


@dataclass(frozen=True, eq=False)
class Sample:
    """The utterances of `corpus` at the indices `utterances`, which grammars are compared on."""

    corpus: PreparedCorpus
    utterances: Ints
    strings: Strings
    string_ids: Ints
    """For each of `utterances`, the index of its string in `strings`."""

    @classmethod
    def from_corpus(cls, corpus: PreparedCorpus, utterances: Ints | None = None) -> Sample:
        """Select `utterances`; by default all."""
        if utterances is None:
            return cls(corpus, np.arange(len(corpus)), corpus.strings, corpus.string_ids)
        ones = np.ones(len(corpus.strings), np.intp)
        selected = replace(corpus.strings, counts=ones).take(corpus.string_ids[utterances])
        return cls(corpus, utterances, *selected.deduplicate())

    @cached_property
    def transcript_ids(self) -> Ints | None:
        return self.corpus.get_transcript_ids(self.utterances)


def decide_verdict(
    sample: Sample, grammars: Sequence[Grammar], fits: Sequence[pcfg.ComparisonFit], seed: int
) -> pcfg.Decision:
    """Rank `grammars` by their `fits` to `sample.strings`, and decide whether the first wins."""
    bootstrap = pcfg.Bootstrap(sample.string_ids, sample.transcript_ids, seed)
    control = OrderControl(sample, seed)
    return pcfg.decide_comparison(
        fits,
        sample.strings,
        bootstrap,
        lambda i: control.test_grammar(grammars[i], fits[i]),
        lambda i: find_inadequacy(grammars[i], fits[i].parsed, sample.strings, sample.corpus),
        partial(review_objection, grammars, fits) if sample.corpus.level == "clauses" else None,
    )


@dataclass(frozen=True, eq=False)
class OrderControl:
    """Tests whether a grammar prefers the utterances of `sample` to shuffled and reversed copies.

    A grammar can beat noise without any word order in the corpus: most utterances have one finite
    verb, and a tagger assigns the tags that fit the order of its own language.
    """

    sample: Sample
    seed: int

    def test_grammar(self, grammar: Grammar, fit: pcfg.GrammarFit) -> pcfg.ControlResult:
        """Test `grammar` with its `fit` to the sample.

        An induced grammar prefers the strings that it was induced from, whatever their order. So
        it is induced again from half of the sample, and tested on the other half.
        """
        if not grammar.induction_kind:
            return self._test_fit(grammar, fit, self.sample.strings)
        if len(utterances := self.sample.utterances[self._indices]) < 2:
            return "no-order"
        training, test = (Sample.from_corpus(self.sample.corpus, utterances[i::2]) for i in (0, 1))
        grammar = pcfg.reinduce_grammar(grammar, training.strings)
        fit = pcfg.score_grammar(pcfg.parse(grammar, training.strings))
        return replace(self, sample=test)._test_fit(grammar, fit, training.strings)

    def _test_fit(
        self, grammar: Grammar, fit: pcfg.GrammarFit, strings: Strings
    ) -> pcfg.ControlResult:
        """Shuffle the tags of a few utterances, and run the full test only if the gain is small.

        `strings` are those that `fit` was computed on.
        """
        is_held_out = bool(grammar.induction_kind)
        estimate_gain = partial(
            pcfg.estimate_order_gain, grammar, fit, strings, is_held_out=is_held_out
        )
        first_tokens = strings.tokens[strings.offsets[:-1]].repeat(strings.lengths)
        # If every string repeats one tag, there is no order to test.
        has_order = (strings.tokens != first_tokens).any()
        if not has_order or estimate_gain(self.screening_pairs) > _MAX_TAGGER_GAIN:
            return "passed"
        if estimate_gain(self.shuffled_pairs) <= 0:
            return "no-order"
        return "reversed" if pcfg.parses_more_copies(grammar, self.reversed_pairs) else "passed"

    @cached_property
    def screening_pairs(self) -> Strings:
        return self._reorder_tags(_SCREENING_SIZE, np.random.default_rng([self.seed, 1]).random)

    @cached_property
    def shuffled_pairs(self) -> Strings:
        return self._reorder_utterances(_CONTROL_SIZE, np.random.default_rng([self.seed, 2]).random)

    @cached_property
    def reversed_pairs(self) -> Strings:
        return self._reorder_utterances(_REVERSAL_SIZE, partial(np.linspace, 1, 0))

    @cached_property
    def _indices(self) -> Ints:
        """Random indices into the sample, whose strings are independent of the corpus's order."""
        order = self.sample.string_ids.argsort(stable=True)
        return np.random.default_rng(self.seed).permutation(order)

    def _reorder_utterances(self, count: int, make_keys: Callable[[int], Floats]) -> Strings:
        """Call `_reorder_tags`; or reorder and tag the words, if satzbau tagged the corpus."""
        corpus = self.sample.corpus
        is_tagged = not set(corpus.tagger.split("+")).isdisjoint(tagging.WORD_TAGGER_NAMES)
        if corpus.level == "clauses" or not is_tagged:
            return self._reorder_tags(count, make_keys)
        utterances = corpus.corpus.take(self.sample.utterances[self._indices[:count]])
        language = corpus.provenance.properties.get("language", "deu")
        if "+" in language or (language != "deu" and "stanza" in corpus.tagger):
            return self._reorder_tags(count, make_keys)  # stanza's model may not be on this machine
        settings = corpus.preparation, corpus.tagset, corpus.terminals, language
        pairs = tagging.tag_with_reordered_copies(utterances, make_keys, *settings)
        return to_strings(
            corpus.classifier.classify(pairs, language) if corpus.classifier else pairs
        )

    def _reorder_tags(self, count: int, make_keys: Callable[[int], Floats]) -> Strings:
        """Return up to `count` strings, then their copies sorted by `make_keys(token_count)`."""
        pairs = self.sample.strings.take(np.tile(self.sample.string_ids[self._indices[:count]], 2))
        terminators = *tagging.TERMINATOR_TAGS, *self.sample.corpus.tagset.terminators
        is_movable = ~np.isin(pairs.symbols, terminators)[pairs.tokens]
        is_movable[: len(is_movable) // 2] = False
        return pairs.sort_tokens(make_keys(len(is_movable)), is_movable)
