"""The flat, regular and one-state grammars of a corpus (after Perfors, Tenenbaum & Regier 2011)."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from satzbau.core.grammars import Grammar, Rule, Symbol
from satzbau.core.pcfg.strings import Strings

type RuleCounts = Mapping[tuple[str, tuple[Symbol, ...]], int]
"""The number of uses of each rule, by lhs and rhs."""

_START = "S"


def induce_grammar(kind: str, strings: Strings) -> Grammar:
    """Return a grammar that parses each of `strings` in one way, with relative frequencies.

    Args:
        kind: `flat` has one rule per string. `regular` has one state per terminal, and the
            transitions that occur. `one-state` is `S -> t S | t` for each terminal.
        strings: Distinct strings. Those with a count of 0 are ignored.
    """
    strings = strings.take(strings.counts > 0)
    counts = _count_strings(strings) if kind == "flat" else _count_transitions(strings, kind)
    return estimate_grammar(kind, _START, counts)


def reinduce_grammar(grammar: Grammar, strings: Strings) -> Grammar:
    """Induce `grammar` from `strings` if it has an `induction_kind`; else return it unchanged.

    Args:
        grammar: A grammar of a comparison.
        strings: The distinct strings that it may see, such as a subsample or the training folds.
    """
    if not (kind := grammar.induction_kind):
        return grammar
    return replace(induce_grammar(kind, strings), name=grammar.name, induction_kind=kind)


def estimate_grammar(name: str, start: str, counts: RuleCounts) -> Grammar:
    """Return the grammar of the rules in `counts`, with their relative frequencies per lhs.

    Args:
        name: The grammar's name.
        start: The start symbol.
        counts: The rules in their final order. Each lhs has a positive total.
    """
    totals = Counter[str]()
    for (lhs, _), count in counts.items():
        totals[lhs] += count
    rules = (Rule(lhs, rhs, count / totals[lhs]) for (lhs, rhs), count in counts.items())
    return Grammar(name, start, tuple(rules))


def _count_strings(strings: Strings) -> RuleCounts:
    """Count one rule per string, the most frequent first."""
    strings = strings.take(np.lexsort((strings.lengths, -strings.counts)))
    terminals = [Symbol(name, True) for name in strings.symbols]
    items, offsets = tuple(map(terminals.__getitem__, strings.tokens.tolist())), strings.offsets
    rows = zip(offsets[:-1].tolist(), offsets[1:].tolist(), strings.counts.tolist(), strict=True)
    return {(_START, items[start:end]): count for start, end, count in rows}


def _count_transitions(strings: Strings, kind: str) -> RuleCounts:
    """Count the rules `A -> t B` and `A -> t`. State 0 is the start; t + 1 follows terminal t."""
    size, tokens = len(strings.symbols), strings.tokens
    states, is_final = np.zeros_like(tokens), np.zeros_like(tokens)
    is_final[strings.offsets[1:] - 1] = 1
    weights = strings.counts.repeat(strings.lengths)
    if kind == "regular":
        states[1:] = np.where(is_final[:-1], 0, tokens[:-1] + 1)
        names = [_START, *(f"after_{name}" for name in strings.symbols)]
    else:
        names = [_START] * (size + 1)
    keys = 2 * (states * size + tokens) + is_final
    if kind == "one-state":  # Each terminal has both rules, even if one of them is never used.
        keys, weights = np.append(keys, keys ^ 1), np.append(weights, 0 * weights)
    distinct, key_ids = np.unique(keys, return_inverse=True)
    counts = {}
    for key, count in zip(distinct.tolist(), np.bincount(key_ids, weights).tolist(), strict=True):
        state, token = divmod(key // 2, size)
        next_state = () if key % 2 else (Symbol(names[token + 1], False),)
        counts[names[state], (Symbol(strings.symbols[token], True), *next_state)] = int(count)
    return counts
