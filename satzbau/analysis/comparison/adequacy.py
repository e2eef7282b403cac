"""Whether a grammar fits a corpus well enough to name its word order.

At the level of clauses, total coverage is not enough: most clauses lack a subject or an object, so
a wrong order can parse 90% of them. Each kind of clause that distinguishes orders is tested alone.
"""

from collections.abc import Sequence

import numpy as np
lazy from scipy.special import bdtr

from satzbau.core.arrays import Mask
from satzbau.core.grammars import Grammar
from satzbau.core.pcfg import ComparisonFit, Objection, RivalMargins, Strings
from satzbau.inputs import PreparedCorpus
from satzbau.inputs.levels import is_german_grammar, is_shipped_order

# Both follow the typologists' criterion that a dominant order is twice as frequent as its rival.
MIN_COVERAGE = 2 / 3
MIN_DIAGNOSTIC_COVERAGE = 1 / 3
_SIGNIFICANCE_LEVEL = 0.05


def find_inadequacy(
    grammar: Grammar, parsed: Mask, strings: Strings, corpus: PreparedCorpus
) -> str | None:
    """Return why `grammar` cannot win, as the predicate of a sentence, or else None.

    Args:
        grammar: The leader of a comparison.
        parsed: Whether it parses each of `strings`; shape (strings,).
        strings: The distinct strings of the sample.
        corpus: The corpus that the sample is from.
    """
    if corpus.level != "clauses":
        if corpus.is_foreign and is_german_grammar(grammar):
            return (
                "is written for German, which this corpus is not. Use --level clauses on a corpus "
                "with dependency relations, or --level tags to accept the German grammars"
            )
        return None
    if strings.counts[parsed].sum() < MIN_COVERAGE * strings.counts.sum():
        return "must parse at least two thirds"
    for index, (description, mask) in enumerate(_find_diagnostic_clauses(strings).items()):
        total, count = strings.counts[mask].sum(), strings.counts[mask & parsed].sum()
        # Without the first kind no order is identified. The others must fail significantly.
        if index == 0 and not total and is_shipped_order(grammar):
            return f"cannot be tested, since there are no {description}"
        is_low = count < MIN_DIAGNOSTIC_COVERAGE * total
        if is_low and (
            index == 0 or bdtr(count, total, MIN_DIAGNOSTIC_COVERAGE) < _SIGNIFICANCE_LEVEL
        ):
            return f"parses only {count:,} of the {total:,} {description}, less than a third"
    return None


def review_objection(
    grammars: Sequence[Grammar],
    fits: Sequence[ComparisonFit],
    leader: int,
    rival: int,
    margins: RivalMargins,
) -> Objection | None:
    """Return the objection of the grammar at index `rival` at the level of clauses."""
    objection, is_shipped = margins.objection, is_shipped_order(grammars[leader])
    # Bigrams of clause terminals state the word order themselves, so the second score says nothing
    # about two different orders. It still exposes a grammar that extends its rival.
    is_extension = not is_shipped and fits[leader].parsed[fits[rival].parsed].all()
    if objection == "bigram-noise" and not is_extension:
        objection = None
    # The shipped orders differ in size only by their notation.
    if is_shipped and is_shipped_order(grammars[rival]) and margins.likelihood_margin.margin < 0:
        return objection or "size"
    return objection


def _find_diagnostic_clauses(strings: Strings) -> dict[str, Mask]:
    """Mask the strings that show the order of S, O and verb; verb-second; and OV or VO under it."""
    terminals, starts = np.array(strings.symbols)[strings.tokens], strings.offsets[:-1]

    def has_any(*names: str) -> Mask:
        return np.logical_or.reduceat(np.isin(terminals, names), starts)

    is_statement = has_any("FM", "FE")
    is_fronted = (terminals[starts] == "X") & has_any("FM") & has_any("S")
    return {
        "statements with a subject and an object": is_statement & has_any("S") & has_any("O"),
        "main clauses that start with an adjunct and have a subject and a complement": (
            is_fronted & has_any("O", "V")
        ),
        "statements that have an object and are embedded or have an auxiliary": (
            is_statement & has_any("O") & has_any("V", "FE")
        ),
    }
