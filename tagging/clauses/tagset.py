"""The terminals of the level of clauses."""

from collections.abc import Iterable

from satzbau.core.tagging.tagset import Tagset

CLAUSE_TAGSET = Tagset(
    "clauses",
    "constituents of clauses",
    descriptions={
        "S": "subject",
        "O": "object",
        "X": "adjunct, or clausal or oblique complement",
        "V": "predicate of a finite auxiliary or copula",
        "FM": "finite verb of a main clause",
        "FQ": "finite verb of a main clause that is a question",
        "FE": "finite verb of an embedded clause",
    },
    finite_verbs=frozenset({"FM", "FQ", "FE"}),
    nouns=frozenset({"S", "O"}),
)


def are_clause_terminals(terminals: Iterable[str]) -> bool:
    """Return whether most of the distinct `terminals` are of this level, with a finite verb."""
    distinct = set(terminals)
    known = distinct.intersection(CLAUSE_TAGSET.tags)
    has_finite_verb = not known.isdisjoint(CLAUSE_TAGSET.finite_verbs)
    return has_finite_verb and len(known) > max(1, len(distinct) / 2)
