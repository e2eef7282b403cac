"""A PCFG as a BIG–SPA learner."""

import numpy as np

from satzbau.core import pcfg
from satzbau.core.arrays import compute_offsets
from satzbau.core.bigspa import FIRST_WORD, Codes, Counts, Learner, Scores, Step
from satzbau.core.grammars import Grammar
from satzbau.inputs import TerminalMapping, match_classes


class GrammarLearner(Learner):
    """Chooses the tag that gives the most probable prefix under the model of the strict score:

        (1 − ε) · P_grammar(prefix …)  +  ε · P(at least this long) · ∏ P(tag)

    The probabilities are the posterior means on the training part. An unseen tag or length counts
    as the rarest seen one, because probability zero would make every later choice a tie.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.name = grammar, grammar.name

    def fit(self, counts: Counts) -> None:
        spelling, utterances = counts.vocabulary.spelling, counts.utterances
        tags, self._tag_indices = np.unique(spelling[FIRST_WORD:], return_inverse=True)
        self._tags: tuple[str, ...] = tuple(tags.tolist())
        grammar = match_classes(self.grammar, self._tags, TerminalMapping(self.grammar).tagset)
        training, _ = self._deduplicate_strings(utterances.tokens, utterances.lengths)
        forest = pcfg.parse(grammar, training)
        fit = pcfg.fit_strict(forest)
        if not forest.parsed.any():
            self.note = "parses no training utterance, so it uses tag frequencies only"
        elif not fit.converged:
            self.note = "had not converged when its training stopped"

        means = fit.means
        self._prefixes = pcfg.PrefixModel(grammar, means.rules[0])
        self._log_weights = np.log(means.sources)
        self._log_survival = np.log(np.cumsum(means.lengths[::-1])[::-1])
        seen = dict(zip(training.symbols, means.tags, strict=True))
        self._log_tags = np.log([seen.get(tag, means.tags.min()) for tag in self._tags])

    def choice(self, step: Step) -> Scores:
        lengths = (step.past >= FIRST_WORD).sum(axis=1)
        prefixes, rows = self._deduplicate_strings(step.past.ravel(), lengths)
        continuations = self._prefixes.compute_continuations(prefixes, self._tags)
        bag = self._tag_indices[step.bag - FIRST_WORD]
        log_grammar = continuations.log_next[continuations.offsets[rows + 1, None] - 1, bag]

        log_tags = np.append(np.zeros(FIRST_WORD), self._log_tags[self._tag_indices])
        log_length = self._log_survival[np.minimum(lengths, len(self._log_survival) - 1)]
        log_noise = (log_length + log_tags[step.past].sum(axis=1))[:, None] + log_tags[step.bag]
        grammar_weight, noise_weight = self._log_weights
        # Round, so that equally probable tags tie, as the task requires.
        return np.logaddexp(grammar_weight + log_grammar, noise_weight + log_noise).round(9)

    def _deduplicate_strings(self, codes: Codes, lengths: Codes) -> tuple[pcfg.Strings, Codes]:
        """Return the distinct tag strings in `codes`, and each input string's index in them."""
        tokens = self._tag_indices[codes[codes >= FIRST_WORD] - FIRST_WORD]
        counts = np.ones(len(lengths), np.intp)
        return pcfg.Strings(tokens, compute_offsets(lengths), self._tags, counts).deduplicate()
