"""The entry points of parsing: a lookup for a flat grammar, and a chart for any other."""

import numpy as np

from satzbau.core import Progress, ignore_progress
from satzbau.core.arrays import Ints, Mask
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg.engine import Engine
from satzbau.core.pcfg.flat import FlatEngine, is_flat, look_up_rules
from satzbau.core.pcfg.forest import Forest
from satzbau.core.pcfg.forest import parse as parse_with_chart
from satzbau.core.pcfg.recognition import recognise as recognise_with_chart
from satzbau.core.pcfg.strings import MAX_STRING_LENGTH, Strings


def parse(grammar: Grammar, strings: Strings, progress: Progress = ignore_progress) -> Forest:
    """Build the forest of all parses.

    Args:
        grammar: The grammar; its probabilities are ignored.
        strings: The strings. Those with an unknown terminal have no parse.
        progress: Called once per shard.
    """
    if not _uses_lookup(grammar, strings):
        return parse_with_chart(grammar, strings, progress)
    rules, rule_count = look_up_rules(grammar, strings), len(grammar.rules)
    parsed = rules >= 0
    parts: list[tuple[Ints, Engine]] = []
    if parsed.any():
        parts.append((parsed.nonzero()[0], FlatEngine(rules[parsed], rule_count)))
    return Forest(grammar, strings, parsed, rule_count, np.zeros(rule_count, bool), parts)


def recognise(grammar: Grammar, strings: Strings) -> Mask:
    """Return a mask [string] of the strings that `grammar` derives.

    Args:
        grammar: The grammar; its probabilities are ignored.
        strings: The strings, which may contain unknown terminals.
    """
    if _uses_lookup(grammar, strings):
        return look_up_rules(grammar, strings) >= 0
    return recognise_with_chart(grammar, strings)


def _uses_lookup(grammar: Grammar, strings: Strings) -> bool:
    """A string above MAX_STRING_LENGTH is left to the chart, which raises `limit-exceeded`."""
    return is_flat(grammar) and int(strings.lengths.max(initial=0)) <= MAX_STRING_LENGTH
