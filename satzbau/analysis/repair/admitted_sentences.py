"""Sampling of the new sentences that a proposed rule would admit."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from satzbau.analysis.generation import count_in_corpus
from satzbau.core import pcfg
from satzbau.core.arrays import Floats, Mask
from satzbau.core.grammars import Grammar, Rule, Symbol, is_emitter

_DRAW_COUNT = 200
# Longer sentences of random words are hard to judge, so they are shown only if others are lacking.
_MIN_LENGTH, _MAX_LENGTH, _MAX_DRAWN_LENGTH = 4, 7, 30
_UNIFORM_WEIGHT = 0.01


def sample_admitted_strings(
    new: Grammar,
    use_counts: Floats,
    old: Grammar,
    corpus: pcfg.Strings,
    limit: int,
    rng: np.random.Generator,
) -> pcfg.Strings:
    """Draw up to `limit` distinct strings that `new` parses, `old` does not and `corpus` lacks.

    `use_counts` has shape (rules,) and holds the expected counts of `new` in `corpus`.
    """
    known, weights = set(old.written_rules), use_counts + _UNIFORM_WEIGHT
    lhs_ids = pcfg.get_lhs_ids(new)
    probabilities = weights / np.bincount(lhs_ids, weights)[lhs_ids]
    is_added = np.array(
        [
            r.written not in known and r.lhs not in new.helpers and not is_emitter(r.lhs)
            for r in new.rules
        ]
    )
    marked = _require_added_rule(new, probabilities, is_added)
    draws = pcfg.sample_strings(
        marked,
        pcfg.get_rule_probabilities(marked),
        _DRAW_COUNT,
        rng,
        min_length=1,
        max_length=_MAX_DRAWN_LENGTH,
    )
    distinct, string_ids = draws.deduplicate()
    draws = distinct.take(np.array(list(dict.fromkeys(string_ids.tolist())), np.intp))
    draws = draws.take((count_in_corpus(corpus, draws) == 0) & ~pcfg.recognise(old, draws))
    distances = np.abs(draws.lengths - draws.lengths.clip(_MIN_LENGTH, _MAX_LENGTH))
    return draws.take(distances.argsort(kind="stable")[:limit])


def _require_added_rule(grammar: Grammar, probabilities: Floats, is_added: Mask) -> Grammar:
    """Return a PCFG whose derivations are those of `grammar` that use an added rule.

    A marked copy of a nonterminal either uses an added rule, or passes the mark to one child. The
    choice is weighted by the expected number of uses below that child.
    """
    rows = list(zip(grammar.rules, probabilities.tolist(), is_added.tolist(), strict=True))
    own_uses = defaultdict[str, float](float)
    parents = defaultdict[str, dict[str, float]](lambda: defaultdict(float))
    for rule, probability, added in rows:
        own_uses[rule.lhs] += probability * added
        for item in rule.rhs:
            if not item.terminal:
                parents[item.name][rule.lhs] += probability
    uses, increments = defaultdict[str, float](float), {n: u for n, u in own_uses.items() if u}
    # Each iteration adds the uses that are one level deeper. All ancestors are reached eventually.
    extra_iterations = 10
    while increments and extra_iterations:
        extra_iterations -= increments.keys() <= uses.keys()
        next_increments = defaultdict[str, float](float)
        for name, increment in increments.items():
            uses[name] += increment
            for parent, probability in parents[name].items():
                next_increments[parent] += probability * increment
        increments = next_increments

    def mark(name: str) -> str:
        return f"{name} marked"

    weighted = [(rule.lhs, rule.rhs, probability) for rule, probability, _ in rows]
    for rule, probability, added in rows:
        if added:
            weighted.append((mark(rule.lhs), rule.rhs, probability))
        for index, (name, is_terminal) in enumerate(rule.rhs):
            if not is_terminal and name in uses:
                rhs = (*rule.rhs[:index], Symbol(mark(name), False), *rule.rhs[index + 1 :])
                weighted.append((mark(rule.lhs), rhs, probability * uses[name]))
    totals = defaultdict[str, float](float)
    for lhs, _, weight in weighted:
        totals[lhs] += weight
    rules = tuple(Rule(lhs, rhs, weight / (totals[lhs] or 1)) for lhs, rhs, weight in weighted)
    return replace(grammar, start=mark(grammar.start), rules=rules, written=None)
