"""Load the grammar arguments of a command."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from satzbau.core import InputError, grammars, to_list
from satzbau.core.grammars import AGREEMENT_GRAMMARS, CLAUSE_GRAMMARS, SHIPPED_GRAMMARS, Grammar
from satzbau.core.textio import replace_control_characters
from satzbau.inputs.levels import has_shipped_agreement, match_level

INDUCED_GRAMMARS = {
    kind: Grammar(kind, "S", (), induction_kind=kind) for kind in ("flat", "regular", "one-state")
}
"""The grammars that a comparison takes by name. They have no rules until a corpus is loaded."""


@runtime_checkable
class NltkGrammar(Protocol):
    """An `nltk.CFG`, `nltk.PCFG` or `nltk.grammar.FeatureGrammar`."""

    def start(self) -> Any: ...

    def productions(self) -> Sequence[Any]: ...


type GrammarSource = str | os.PathLike[str] | Grammar | NltkGrammar
type GrammarSources = GrammarSource | Sequence[GrammarSource] | None


def load_grammar(grammar: GrammarSource) -> Grammar:
    """Compile a grammar.

    Args:
        grammar: A shipped name (`sov_v2`, or `clauses/sov_v2` for the level of clauses), a path,
            an NLTK grammar, or a `Grammar`, which is returned unchanged.
    """
    if isinstance(grammar, Grammar):
        return grammar
    if isinstance(grammar, NltkGrammar):
        return Grammar.from_nltk(grammar)
    if not isinstance(grammar, str | os.PathLike):
        cause = f"grammar must be one shipped name, path or grammar object, got {grammar!r:.60}"
        raise InputError(cause, code="invalid-argument")
    if grammar in (*INDUCED_GRAMMARS, "treebank") and not Path(grammar).is_file():
        cause = f"{grammar} is induced from a corpus, and a grammar file is needed here"
        remedy = f"Write one with: satzbau induce --kind {grammar} --out {grammar}.pcfg"
        raise InputError(cause, remedy, code="file-not-found")
    return grammars.load_grammar_file(os.fspath(grammar))


def load_grammars(
    sources: GrammarSource | Sequence[GrammarSource],
    load: Callable[[GrammarSource], Grammar] = load_grammar,
) -> list[Grammar]:
    """Load one grammar for each of `sources`, with a unique name for each distinct grammar.

    Different files with the same stem are named by their paths as given.
    """
    keys = [_get_identity(source) for source in to_list(sources)]
    distinct = dict(zip(keys, to_list(sources), strict=True))
    loaded = {key: load(source) for key, source in distinct.items()}
    stem_counts = Counter(grammar.name for grammar in loaded.values())
    names = {
        key: loaded[key].name if stem_counts[loaded[key].name] == 1 else os.fspath(source)
        for key, source in distinct.items()
        if isinstance(source, str | os.PathLike)
    }
    for key in (key for key in loaded if key not in names):
        name = loaded[key].name
        while name in names.values():
            name += "′"
        names[key] = name
    return [replace(loaded[key], name=replace_control_characters(names[key])) for key in keys]


def _resolve_name(source: GrammarSource) -> GrammarSource:
    """Return what `source` denotes at the level of clauses."""
    is_shipped = isinstance(source, str | os.PathLike) and os.fspath(source) in SHIPPED_GRAMMARS
    return f"clauses/{source}" if is_shipped else source


def _get_identity(source: GrammarSource) -> int | Path:
    if not isinstance(source, str | os.PathLike):
        return id(source)
    if source in (*INDUCED_GRAMMARS, "treebank"):
        return Path(source).resolve()
    return grammars.locate_grammar(os.fspath(source)).resolve()


def load_compared_grammars(
    named: GrammarSources, against: GrammarSources, level: str | None = None
) -> tuple[list[Grammar], set[str]]:
    """Return the distinct grammars of `named` and `against`, and the names of those in `named`."""
    sources = to_list(named)
    default_rivals: tuple[str, ...] = CLAUSE_GRAMMARS if level == "clauses" else SHIPPED_GRAMMARS
    compiled: dict[int | Path, Grammar] = {}

    def load_once(source: GrammarSource) -> Grammar:
        if (key := _get_identity(source)) not in compiled:
            compiled[key] = load_grammar(source)
        return compiled[key]

    written = (s for s in sources if not (isinstance(s, str) and s in INDUCED_GRAMMARS))
    may_have_agreement = level != "clauses" and not to_list(against)
    if may_have_agreement and any(has_shipped_agreement(load_once(source)) for source in written):
        default_rivals = AGREEMENT_GRAMMARS
    compared = [
        INDUCED_GRAMMARS.get(source, source) if isinstance(source, str) else source
        for source in (*sources, *(to_list(against) or default_rivals))
    ]
    if level == "clauses":
        # A name is resolved before it is loaded, so that `sov` and `clauses/sov` count once.
        compared = [
            match_level(source, level) if isinstance(source, Grammar) else _resolve_name(source)
            for source in compared
        ]
    loaded = load_grammars(compared, load_once)
    return list({g.name: g for g in loaded}.values()), {g.name for g in loaded[: len(sources)]}
