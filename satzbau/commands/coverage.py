"""The `coverage` command: coverage, ambiguity, overgeneration and rule usage."""

from collections.abc import Sequence

from satzbau.analysis.ambiguity import AmbiguityAnalyzer
from satzbau.analysis.brackets import score_brackets
from satzbau.analysis.coverage import CoverageCounts, count_by_length
from satzbau.analysis.group_shares import compute_coverage_groups
from satzbau.analysis.grouping import GroupKeys, group_utterances, parse_group_keys
from satzbau.analysis.overgeneration import build_probes
from satzbau.analysis.rule_usage import compute_rule_usage
from satzbau.core import Progress, check_at_least, ignore_progress, pcfg
from satzbau.core.tagging import Preparation
from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    get_grammar_notes,
    load_corpus,
    load_grammar,
    match_grammar,
)
from satzbau.results.coverage import CoverageResult


def coverage(
    grammar: GrammarSource,
    corpus: CorpusSource = None,
    *,
    by: GroupKeys = None,
    move: Sequence[str] = (),
    seed: int = 0,
    show: int = 10,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> CoverageResult:
    """Measure a grammar on a corpus: coverage, overgeneration, ambiguity and each rule's use.

    If the corpus has trees, the best parses are also scored against them.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        corpus: A path or a loaded corpus; by default the bundled sample.
        by: Add `groups`, with the coverage in each group of utterances. One or several of
            `age:3m`, `child`, `speaker`, `file`, `transcript`, `lines:N` and `utterances:N`.
        move: The tags to move when overgeneration is measured; by default the finite verbs.
        seed: The random seed for the shuffles, the moves and the groups' intervals.
        show: How many rules of each list are printed. The result holds them all.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    check_at_least(0, show=show)
    group_keys = parse_group_keys(by)
    grammar = load_grammar(grammar)
    prepared = load_corpus(corpus, preparation, progress, grammars=[grammar])
    grammar = match_grammar(grammar, prepared)
    grouping = group_utterances(prepared, group_keys) if group_keys else None
    probes = build_probes(prepared.strings, seed=seed, move=move, tagset=prepared.tagset)
    forest = pcfg.parse(grammar, prepared.strings, progress)
    progress("Measuring overgeneration", 0, 2)
    overgeneration = probes.measure(grammar, forest.parsed)
    progress("Measuring rule usage and ambiguity", 1, 2)
    analyzer = AmbiguityAnalyzer(forest)
    rules, ambiguous_rules = compute_rule_usage(analyzer, prepared)
    return CoverageResult(
        grammar.name,
        *CoverageCounts.from_strings(prepared.strings, forest.parsed),
        shuffles=len(overgeneration.shuffle_parsed),
        shuffles_accepted=overgeneration.shuffles_accepted,
        moves=int(overgeneration.move_tried.sum()),
        moves_accepted=overgeneration.moves_accepted,
        moved_tags=probes.moved_tags,
        seed=seed,
        lengths=count_by_length(prepared.strings, forest.parsed),
        ambiguity=analyzer.summarise(),
        ambiguous_rules=ambiguous_rules,
        rules=rules,
        unused_rules=[rule.rule for rule in rules if rule.example is None],
        brackets=score_brackets(forest, prepared, progress),
        groups=compute_coverage_groups(grouping, forest, seed) if grouping else None,
        notes=(
            *prepared.notes,
            *get_grammar_notes([grammar], prepared),
            *(grouping.notes if grouping else ()),
        ),
        show=show,
    )
