"""Diagnosis of a string that has no parse."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from satzbau.analysis.feature_clashes import Clash, ClashFinder
from satzbau.core import pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar, Symbol, get_class_tag, is_emitter
from satzbau.core.pcfg import Strings

_INITIAL_PREFIX_LENGTH = 20


@dataclass(frozen=True)
class Phrase:
    """The tokens from `start` up to `stop`, counted from 0, and their lowest nonterminals."""

    start: int
    stop: int
    names: tuple[str, ...]


@dataclass(frozen=True)
class Diagnosis:
    """The longest viable prefix of a string without a parse, and the phrases that it contains."""

    prefix: int
    """The length of the longest prefix that can be completed to a sentence."""
    expected: tuple[str, ...]
    """The terminals that could follow that prefix, the likeliest first."""
    could_end: bool
    """Whether that prefix has a parse of its own."""
    phrases: tuple[Phrase, ...]
    """The largest phrases that do not overlap, from left to right."""
    clashes: tuple[Clash, ...] = ()
    """If the string would parse without features: those that clash."""


class Diagnoser:
    """Diagnoses strings under one grammar. `probabilities` has shape (rules,).

    `classes` are the token classes of all strings that it is given.
    """

    def __init__(
        self, grammar: Grammar, probabilities: Floats, classes: Sequence[str] = ()
    ) -> None:
        self._grammar = grammar
        has_features = grammar.categories or grammar.has_token_features
        self._clash_finder = ClashFinder(grammar, probabilities, classes) if has_features else None
        self._terminal_ids = {terminal: index for index, terminal in enumerate(grammar.terminals)}
        # Smooth to include rules of probability 0. Sums below 1 keep cycles finite.
        weights = 0.98 * probabilities + 0.01 * pcfg.get_uniform_probabilities(grammar)
        self._prefixes = pcfg.PrefixModel(grammar, weights)

    def diagnose_tags(self, tags: Sequence[str]) -> Diagnosis:
        terminals = self._grammar.terminals
        # The cost is cubic and long strings usually fail early, so grow the prefix geometrically.
        max_length = 0
        while True:
            max_length = max(3 * max_length, _INITIAL_PREFIX_LENGTH)
            head = tags[:max_length]
            strings = Strings.from_sequences([head])
            log_next, log_end, _ = self._prefixes.compute_continuations(strings, terminals)
            is_viable = [
                tag in self._terminal_ids and log_next[index, self._terminal_ids[tag]] > -np.inf
                for index, tag in enumerate(head)
            ]
            prefix = [*is_viable, False].index(False)
            if prefix < max_length:
                break
        likeliest = np.argsort(-log_next[prefix].round(9), kind="stable")
        possible = (terminals[i] for i in likeliest if log_next[prefix, i] > -np.inf)
        symbols = (Symbol(get_class_tag(name), True) for name in possible)
        expected = tuple(dict.fromkeys(self._grammar.get_category(s).name for s in symbols))
        could_end = bool(log_end[prefix] > -np.inf)
        clashes = self._clash_finder.find_clashes(tags) if self._clash_finder else ()
        return Diagnosis(prefix, expected, could_end, self._find_largest_phrases(tags), clashes)

    def _find_largest_phrases(self, tags: Sequence[str]) -> tuple[Phrase, ...]:
        """Select non-overlapping phrases greedily, the longest first."""
        grammar = self._grammar
        known = groupby(range(len(tags)), lambda position: tags[position] in self._terminal_ids)
        runs = [list(run) for is_known, run in known if is_known]
        strings = Strings.from_sequences([tags[i] for i in run] for run in runs)
        phrases = pcfg.find_phrases(grammar, strings)
        offsets = np.array([run[0] for run in runs], np.intp)[phrases.string]
        starts, stops = phrases.start + offsets, phrases.stop + offsets
        is_named = np.array(
            [not (n in grammar.helpers or is_emitter(n)) for n in grammar.nonterminals]
        )
        is_available = is_named[phrases.nonterminal]
        chosen = []
        while is_available.any():
            best = np.where(is_available, (stops - starts) * len(tags) - starts, -1).argmax()
            start, stop = int(starts[best]), int(stops[best])
            is_same_span = is_available & (starts == start) & (stops == stop)
            names = [grammar.nonterminals[i] for i in np.sort(phrases.nonterminal[is_same_span])]
            chosen.append(Phrase(start, stop, self._drop_unary_parents(names)))
            is_available &= (stops <= start) | (starts >= stop)
        return tuple(sorted(chosen, key=lambda phrase: phrase.start))

    def _drop_unary_parents(self, names: list[str]) -> tuple[str, ...]:
        """Drop each name that derives another by a unary rule, as in `Subject -> NP`."""
        unary_rhs = {(Symbol(name, False),) for name in names}
        parents = {rule.lhs for rule in self._grammar.rules if rule.rhs in unary_rhs}
        lowest = [Symbol(name, False) for name in names if name not in parents]
        lowest = lowest or [Symbol(name, False) for name in names]
        return tuple(dict.fromkeys(self._grammar.get_category(symbol).name for symbol in lowest))
