"""Rule search for a grammar with features: it runs on the backbone, the grammar without them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from satzbau.analysis.evaluation import GrammarEvaluation
from satzbau.core.grammars import Features, Grammar, Rule, Symbol, get_base_tag, get_class_tag
from satzbau.core.pcfg import Strings


def evaluate_backbone(baseline: GrammarEvaluation) -> GrammarEvaluation:
    """Return the evaluation of the grammar without its features, on tags without readings.

    Only its forest and its fits are valid, since the probes keep their readings.
    """
    written = baseline.grammar.written
    if written is None:
        return baseline
    rules = dict.fromkeys(Rule(rule.lhs, rule.rhs) for rule in written.rules)
    backbone = replace(written, rules=tuple(rules))
    strings = erase_readings(baseline.strings, backbone).deduplicate()[0]
    return GrammarEvaluation(backbone, replace(baseline.probes, corpus=strings), baseline.progress)


def erase_readings(strings: Strings, backbone: Grammar) -> Strings:
    """Replace each token class with its tag, and a split tag that no rule has with its base."""
    split = map(get_class_tag, strings.symbols)
    known = frozenset(backbone.terminals)
    tags = (get_base_tag(t) if t not in known and get_base_tag(t) in known else t for t in split)
    codes = dict[str, int]()
    recoded = np.array([codes.setdefault(tag, len(codes)) for tag in tags], np.intp)
    return replace(strings, tokens=recoded[strings.tokens], symbols=tuple(codes))


def iter_written_variants(
    grammar: Grammar, rule: Rule, base: Rule | None
) -> Iterator[tuple[Rule, Rule | None]]:
    """Yield `rule` of the backbone with features, and the written rule that it changes.

    A small change keeps the features of `base`. A new rule is tried without features, and then
    with agreement in every feature that two of its symbols have.
    """
    if grammar.written is None:
        yield rule, base
        return
    keys = defaultdict[Symbol, dict[str, None]](dict)
    for written in grammar.written.rules:
        for symbol, features in written.categories:
            keys[symbol].update(dict.fromkeys(key for key, _ in features if key.isidentifier()))
    for written in grammar.written.rules if base else ():
        if Rule(written.lhs, written.rhs) == base:
            yield _copy_features(rule, written, keys), written
    if base is None:
        yield rule, None
        symbols = [symbol for symbol, _ in rule.categories]
        counts = Counter(key for symbol in symbols for key in keys[symbol])
        shared = [tuple((k, f"?{k}") for k in keys[symbol] if counts[k] > 1) for symbol in symbols]
        if any(shared):
            yield replace(rule, features=tuple(shared)), None


def _copy_features(rule: Rule, base: Rule, keys: dict[Symbol, dict[str, None]]) -> Rule:
    """Give `rule` the features of `base`. A replacement takes those that it has in other rules."""
    (_, lhs_features), *remaining = base.categories
    matches: list[Features | None] = []
    for symbol in rule.rhs:
        index = next((i for i, (other, _) in enumerate(remaining) if other == symbol), None)
        matches.append(None if index is None else remaining.pop(index)[1])
    replaced = remaining[0][1] if remaining else ()
    features = (
        lhs_features,
        *(
            tuple(pair for pair in replaced if pair[0] in keys[symbol]) if match is None else match
            for symbol, match in zip(rule.rhs, matches, strict=True)
        ),
    )
    return replace(rule, features=features if any(features) else ())
