"""The `explain` command: causes of parse failures, and proposed fixes."""

from dataclasses import replace
from pathlib import Path

from satzbau import inputs
from satzbau.analysis.coverage import CoverageCounts
from satzbau.analysis.evaluation import GrammarEvaluation
from satzbau.analysis.overgeneration import build_probes
from satzbau.analysis.repair.error_mining import find_suspects
from satzbau.analysis.repair.rule_selection import Advice, propose_rules
from satzbau.analysis.repair.starred_items import collect_starred_items
from satzbau.analysis.repair.tag_corrections import find_tagger_faults
from satzbau.core import Progress, check_at_least, ignore_progress, pcfg
from satzbau.core.arrays import Mask
from satzbau.core.grammars import Grammar, erase_grammar
from satzbau.core.tagging import Preparation
from satzbau.core.textio import format_count
from satzbau.inputs import CorpusSource, GrammarSource, PreparedCorpus
from satzbau.results.explain import ExplainResult

_DEFAULT_TOP = 5


def explain(
    grammar: GrammarSource,
    corpus: CorpusSource = None,
    *,
    top: int = _DEFAULT_TOP,
    seed: int = 0,
    jobs: int | None = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> ExplainResult:
    """Report the tags behind the failures, wrong tags, and rules to add.

    Every proposed rule is added to the grammar, which is then parsed and scored again. They are
    ranked by the change in the strict score. No proposal accepts a starred item of the grammar's
    suite or of an inherited one, and there is none if no rule is worth adding.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        corpus: A path or a loaded corpus; by default the bundled sample.
        top: The maximum number of entries in each list.
        seed: The random seed for the overgeneration probes and the rule search.
        jobs: The number of worker processes; by default all cores for a large input.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(1, top=top)
    grammar = inputs.load_grammar(grammar)
    prepared = inputs.load_corpus(corpus, preparation, progress, grammars=[grammar])
    grammar = inputs.match_grammar(grammar, prepared)
    baseline = GrammarEvaluation(
        grammar, build_probes(prepared.strings, seed=seed, tagset=prepared.tagset), progress
    )
    return explain_evaluation(baseline, prepared, None, top, seed, jobs, progress)


def explain_evaluation(
    baseline: GrammarEvaluation,
    corpus: PreparedCorpus,
    suite: Path | None,
    top: int,
    seed: int,
    jobs: int | None,
    progress: Progress,
) -> ExplainResult:
    """Run the analyses of `explain` on an evaluation. `suite` replaces the default ones."""
    grammar, parsed = baseline.grammar, baseline.forest.parsed
    result = diagnose_failures(grammar, corpus, parsed, top, progress)
    advice = Advice([], "", [])
    if not parsed.all():
        starred = collect_starred_items(grammar, suite, corpus)
        advice = propose_rules(baseline, corpus, starred, top, seed, jobs)
    return replace(
        result,
        shuffles_accepted=baseline.overgeneration.shuffles_accepted,
        moves_accepted=baseline.overgeneration.moves_accepted,
        proposals=advice.proposals,
        no_proposal_reason=advice.no_proposal_reason,
        notes=(*result.notes, *dict.fromkeys(advice.notes)),
    )


def _add_clashes(result: ExplainResult, corpus: PreparedCorpus, parsed: Mask) -> ExplainResult:
    """Give the `result` for an erased grammar the coverage `parsed` that it has with features."""
    counts = CoverageCounts.from_strings(corpus.strings, parsed)
    note = (
        f"Features clash in {format_count(result.parsed - counts.parsed, 'utterance')}; "
        "`satzbau parse` names the clash in a sentence. The lists are for the other failures."
    )
    return replace(result, **counts._asdict(), notes=(*result.notes, note))


def diagnose_failures(
    grammar: Grammar,
    corpus: PreparedCorpus,
    parsed: Mask,
    top: int = _DEFAULT_TOP,
    progress: Progress = ignore_progress,
) -> ExplainResult:
    """Find the suspects and the tagger faults only. `parsed` has shape (distinct strings,)."""
    if grammar.has_token_features:
        tagged = inputs.classify_corpus(corpus, [])
        erased = inputs.match_grammar(erase_grammar(grammar), tagged)
        result = diagnose_failures(
            erased, tagged, pcfg.recognise(erased, tagged.strings), top, progress
        )
        return _add_clashes(result, corpus, parsed)
    has_failures = not parsed.all()
    return ExplainResult(
        grammar.name,
        *CoverageCounts.from_strings(corpus.strings, parsed),
        shuffles_accepted=None,
        moves_accepted=None,
        suspects=find_suspects(corpus, parsed, top) if has_failures else [],
        tagger_faults=find_tagger_faults(grammar, corpus, parsed, top, progress)
        if has_failures
        else [],
        proposals=[],
        no_proposal_reason="",
        notes=(*corpus.notes, *inputs.get_grammar_notes([grammar], corpus)),
    )
