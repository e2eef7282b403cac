"""Load the grammars and the corpus of a comparison, which depend on each other."""

from dataclasses import replace

from satzbau.core import InputError, Progress, pcfg, tagging, to_list
from satzbau.core.grammars import Grammar
from satzbau.core.tagging import Preparation
from satzbau.inputs.corpus import (
    CorpusSource,
    PreparedCorpus,
    classify_corpus,
    load_corpus,
    match_grammar,
)
from satzbau.inputs.grammar import GrammarSources, load_compared_grammars
from satzbau.inputs.levels import is_german_grammar


def load_comparison(
    named: GrammarSources,
    against: GrammarSources,
    corpus: CorpusSource,
    preparation: Preparation | None,
    progress: Progress,
) -> tuple[list[Grammar], set[str], PreparedCorpus]:
    """Return the distinct grammars, the names of those in `named`, and the loaded corpus."""
    compared, names, prepared = _load_inputs(named, against, corpus, preparation, progress)
    prepared = classify_corpus(prepared, compared)
    matched = (match_grammar(grammar, prepared) for grammar in compared)
    return [pcfg.reinduce_grammar(g, prepared.strings) for g in matched], names, prepared


def _load_inputs(
    named: GrammarSources,
    against: GrammarSources,
    corpus: CorpusSource,
    preparation: Preparation | None,
    progress: Progress,
) -> tuple[list[Grammar], set[str], PreparedCorpus]:
    compared, names = load_compared_grammars(named, against)
    written = [grammar for grammar in compared if not grammar.induction_kind]
    own = [g for g in written if g.name in names and not is_german_grammar(g)]
    has_default_rivals = bool(own) and not to_list(against)
    deciding = own if has_default_rivals else written
    prepared = load_corpus(corpus, preparation, progress, grammars=deciding)
    if prepared.level == "clauses":
        return *load_compared_grammars(named, against, prepared.level), prepared
    if prepared.tagger != "terminals":
        if has_default_rivals and (prepared.tagset.name != "stts" or prepared.is_foreign):
            compared = [grammar for grammar in compared if grammar.name in names]
            note = "The shipped grammars are for German in STTS, so they are not compared."
            prepared = replace(
                prepared, notes=(*prepared.notes, f"{note} Name rivals with --against.")
            )
        _check_same_tagset([g for g in compared if not g.induction_kind], prepared)
    is_by_default = not to_list(against) and all(map(is_german_grammar, compared))
    # A prepared file of format 1 has no relations, and must still open. Its verdict is inadequate.
    is_old_file = not prepared.provenance.is_complete
    lacks_relations = prepared.is_foreign and not tagging.has_relations(prepared.corpus)
    if is_by_default and lacks_relations and not is_old_file:
        raise tagging.make_german_grammar_error(prepared.provenance.properties["language"])
    return compared, names, prepared


def _check_same_tagset(compared: list[Grammar], prepared: PreparedCorpus) -> None:
    """Raise if only some of the `compared` grammars are written for the tagset of `prepared`."""
    tags = {*prepared.tagset.tags, *prepared.corpus.tags.drop_unused_values().values}
    fitting = [g for g in compared if 2 * len(tags.intersection(g.tags)) > len(g.tags)]
    for grammar in compared if fitting else ():
        tagset = tagging.identify_tagset(grammar.tags)
        if tagset and tagset.name != prepared.tagset.name and grammar not in fitting:
            raise InputError(
                f"the terminals of {grammar.name} are {tagset.title}, and those of "
                f"{fitting[0].name} are {prepared.tagset.title}",
                "Grammars can be compared only on the same terminals.",
                code="mixed-tagsets",
            )
