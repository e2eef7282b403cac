"""Sampling of strings from a PCFG. A batch of derivations is expanded one level at a time."""

import numpy as np

from satzbau.core.arrays import Floats, Ints, compute_offsets, concatenate_ranges
from satzbau.core.grammars import Grammar, Symbol
from satzbau.core.pcfg.binarised import find_productive
from satzbau.core.pcfg.strings import MAX_STRING_LENGTH, Strings

_MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 256, 8192
_MAX_DEPTH = 2000
# Nullable symbols do not count towards a string's length, so their number needs its own limit.
_MAX_EXTRA_SYMBOLS = 500
# Cost is measured in visited symbols, plus a fixed overhead per level.
_MAX_COST, _MAX_COST_PER_STRING, _COST_PER_LEVEL = 50_000_000, 500, 1000


def sample_strings(
    grammar: Grammar,
    probabilities: Floats,
    n: int,
    rng: np.random.Generator,
    *,
    min_length: int = 0,
    max_length: int = MAX_STRING_LENGTH,
) -> Strings:
    """Sample `n` independent strings from the PCFG, conditional on their length.

    Derivations that do not terminate or violate the length limits are rejected. Fewer than `n`
    strings are returned if rejections exhaust the cost budget.

    Args:
        grammar: The grammar.
        probabilities: [rule], normalised per lhs.
        n: The number of strings.
        rng: The random generator.
        min_length: The minimum length in tokens.
        max_length: The maximum length in tokens.
    """
    sampler = _Sampler(grammar, probabilities, rng)
    tokens, lengths = [np.zeros(0, np.intp)], [np.zeros(0, np.intp)]
    accepted = attempted = 0
    max_cost = _MAX_COST + _MAX_COST_PER_STRING * n
    while accepted < n and sampler.can_terminate and sampler.cost < max_cost:
        estimate = (n - accepted) * (attempted + 1) // (accepted + 1)
        size = min(max(estimate, _MIN_BATCH_SIZE), _MAX_BATCH_SIZE)
        batch = sampler.derive(size, max_length)
        batch = batch.take(batch.lengths >= min_length)
        tokens.append(batch.tokens)
        lengths.append(batch.lengths)
        accepted, attempted = accepted + len(batch), attempted + size
    offsets, counts = compute_offsets(np.concatenate(lengths)), np.ones(accepted, np.intp)
    strings = Strings(np.concatenate(tokens), offsets, grammar.terminals, counts)
    return strings.take(np.arange(min(n, accepted)))


class _Sampler:
    """A batch sampler. Terminals have the lowest symbol ids, and one identity rule each."""

    def __init__(self, grammar: Grammar, probabilities: Floats, rng: np.random.Generator) -> None:
        self._rng, self._terminals = rng, grammar.terminals
        self.cost = 0
        symbols = [Symbol(name, True) for name in grammar.terminals]
        symbols += [Symbol(name, False) for name in grammar.nonterminals]
        ids = {symbol: index for index, symbol in enumerate(symbols)}
        rules = [(index, [index], 1.0) for index in range(len(grammar.terminals))]
        rules += [
            (ids[Symbol(rule.lhs, False)], [ids[item] for item in rule.rhs], probability)
            for rule, probability in zip(grammar.rules, probabilities.tolist(), strict=True)
            if probability > 0
        ]
        rules.sort(key=lambda rule: rule[0])
        self._children = np.array([item for _, rhs, _ in rules for item in rhs], np.intp)
        self._arity = np.array([len(rhs) for _, rhs, _ in rules], np.intp)
        self._first_child = compute_offsets(self._arity)
        lhs_ids = np.array([lhs for lhs, _, _ in rules], np.intp)
        self._first_rule = compute_offsets(np.bincount(lhs_ids, minlength=len(symbols)))
        is_terminal = np.arange(len(symbols)) < len(grammar.terminals)
        self._is_unproductive = ~find_productive(is_terminal, lhs_ids, self._children, self._arity)
        no_symbols = np.zeros_like(is_terminal)
        self._is_nullable = find_productive(no_symbols, lhs_ids, self._children, self._arity)
        self.can_terminate = not self._is_unproductive[len(grammar.terminals)]
        self._cumulative = np.cumsum([0.0, *(probability for _, _, probability in rules)])
        """[rule + 1], the sum of the probabilities of all preceding rules."""

    def derive(self, size: int, max_length: int) -> Strings:
        """Start `size` derivations and return, in order, those that end within the limits."""
        first_nonterminal = len(self._terminals)
        symbols, owner = np.full(size, first_nonterminal), np.arange(size)
        valid = np.ones(size, bool)
        finished: list[tuple[Ints, Ints]] = []
        for _ in range(_MAX_DEPTH):
            self.cost += len(symbols) + size // 8 + _COST_PER_LEVEL
            pending = np.bincount(owner[symbols >= first_nonterminal], minlength=size)
            min_length = np.bincount(owner[~self._is_nullable[symbols]], minlength=size)
            valid &= (min_length <= max_length) & (pending <= max_length + _MAX_EXTRA_SYMBOLS)
            valid[owner[self._is_unproductive[symbols]]] = False
            done, active = (valid & (pending == 0))[owner], (valid & (pending > 0))[owner]
            finished.append((symbols[done], owner[done]))
            symbols, owner = self._expand(symbols[active], owner[active])
            if not len(symbols):
                break
        valid[owner] = False
        tokens, owner = map(np.concatenate, zip(*finished, strict=True))
        lengths = np.bincount(owner, minlength=size)[valid]
        tokens = tokens[owner.argsort(kind="stable")]
        return Strings(tokens, compute_offsets(lengths), self._terminals, np.ones_like(lengths))

    def _expand(self, symbols: Ints, owner: Ints) -> tuple[Ints, Ints]:
        """Replace every nonterminal with the rhs of a sampled rule."""
        rule = self._first_rule[symbols]
        indices = (symbols >= len(self._terminals)).nonzero()[0]
        stop = self._first_rule[symbols[indices] + 1]
        points = self._rng.uniform(self._cumulative[rule[indices]], self._cumulative[stop])
        rule[indices] = np.minimum(self._cumulative.searchsorted(points, "right"), stop) - 1
        arity = self._arity[rule]
        children = self._children[concatenate_ranges(self._first_child[rule], arity)]
        return children, owner.repeat(arity)
