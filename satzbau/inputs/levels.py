"""The two levels of the shipped grammars: German tags, and the clauses of any language."""

from collections.abc import Sequence
from dataclasses import replace

from satzbau.core import InputError, grammars, tagging
from satzbau.core.grammars import AGREEMENT_GRAMMARS, CLAUSE_GRAMMARS, SHIPPED_GRAMMARS, Grammar
from satzbau.core.tagging import Preparation


def is_german_grammar(grammar: Grammar) -> bool:
    """Return whether `grammar` is one of the four shipped grammars over STTS, and untrained."""
    return _is_shipped(grammar, SHIPPED_GRAMMARS) and not grammar.has_probabilities


def has_shipped_agreement(grammar: Grammar) -> bool:
    """Return whether `grammar` is, or includes, one of the four shipped `_agr` grammars."""
    return not set(grammar.files).isdisjoint(map(grammars.locate_grammar, AGREEMENT_GRAMMARS))


def is_shipped_order(grammar: Grammar) -> bool:
    """Return whether `grammar` is one of the eight shipped grammars over clause terminals."""
    return _is_shipped(grammar, [f"clauses/{name}" for name in CLAUSE_GRAMMARS])


def _is_shipped(grammar: Grammar, names: Sequence[str]) -> bool:
    return bool(grammar.files) and grammar.files[0] in map(grammars.locate_grammar, names)


def match_level(grammar: Grammar, level: str | None) -> Grammar:
    """Return the grammar that the name of a shipped `grammar` denotes at `level`."""
    if level != "clauses" or not is_german_grammar(grammar):
        return grammar
    counterpart = grammars.load_grammar_file(f"clauses/{grammar.files[0].stem}")
    return replace(counterpart, name=grammar.name)


def require_level(compared: Sequence[Grammar], settings: Preparation) -> Preparation:
    """Return `settings`, at the level of clauses if one of the `compared` grammars needs it."""
    names = [g.name for g in compared if tagging.are_clause_terminals(g.tags)]
    if not names:
        return settings
    others = [g.name for g in compared if g.name not in names and not is_german_grammar(g)]
    if others or settings.level == "tags":
        conflict = f"{others[0]} is not" if others else "--level is tags"
        cause = f"{names[0]} is a grammar over the constituents of clauses, but {conflict}"
        raise InputError(cause, "Use one level at a time.", code="conflicting-options")
    return replace(settings, level="clauses")
