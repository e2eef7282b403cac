"""The report sections on a single grammar: its trees, parse failures and audit."""

from dataclasses import replace
from pathlib import Path

from satzbau.rendering import Block, Text
from satzbau.rendering.trees import ParseTree
from satzbau.results.audit import AuditReportResult
from satzbau.results.report.section import ReportContext, Section

_TARGET_TREE_LENGTHS, _MAX_TREE_LENGTH = (4, 6, 8), 25


def build_trees_section(context: ReportContext) -> Section:
    """Lay out the best trees of the most frequent strings with lengths nearest to the targets."""
    name, parses = context.grammars[context.focus_index].name, context.focus_parses
    lead = (
        f"These are the likeliest trees that {name} gives to some of the corpus's commonest "
        "strings, of different lengths. A tree is read from the top: each branching is one rule, "
        "and the utterance runs along the bottom."
    )
    by_length = {len(p.words): p for p in reversed(parses) if len(p.words) <= _MAX_TREE_LENGTH}
    selected = [
        by_length.pop(min(by_length, key=lambda length: (abs(length - target), length)))
        for target in _TARGET_TREE_LENGTHS[: len(by_length)]
    ]
    blocks: list[Block] = [
        ParseTree(tree, None if words == tree.terminals else words).to_block()
        for tree, words, _ in sorted(selected, key=lambda parse: len(parse.words))
    ]
    if not blocks:
        scope = f"no utterance of {_MAX_TREE_LENGTH} words or fewer" if parses else "nothing here"
        blocks.append(Text(f"{name} parses {scope}, so there is no tree to draw."))
    return Section("trees", "Some trees", lead, blocks)


def build_repairs_section(context: ReportContext) -> Section:
    """Lay out the suspects and the tagger faults of `explain`."""
    grammar = context.grammars[context.focus_index]
    lead = (
        f"This looks at the utterances that {grammar.name} does not parse: for runs of tags that "
        "keep failing, and for words that may be tagged wrongly. The command satzbau explain also "
        "proposes changes to the rules."
    )
    blocks: list[Block] = [Text(f"{grammar.name} parses every utterance, so nothing is missing.")]
    if result := context.explanation:
        blocks = list(result.iter_blocks())
        if result.tagger_faults:
            blocks.append(
                Text("Gained and lost count the utterances that start or cease to parse.")
            )
        elif not result.suspects:
            blocks.append(Text("The failures have too little in common to point to a remedy."))
        blocks += context.build_note_blocks(result.notes)
    return Section("repairs", "What to fix next", lead, blocks)


def build_audit_section(context: ReportContext, audit: AuditReportResult) -> Section:
    """Lay out `audit`, with a warning if it was sampled for another grammar or corpus."""
    lead = (
        "Not every failure is the grammar's: speakers break off, and taggers err. In an audit, a "
        "random sample from each of two strata, the parsed strings and the others, is judged "
        "without knowing which are which. The rates found are carried over to the whole corpus."
    )
    blocks: list[Block] = []
    population, size = audit.population, context.posterior.corpus
    if not any(
        (population.grammar, population.utterances, population.parsed, population.unparsed)
        == (row.name, size.utterances, row.parsed_distinct, size.distinct - row.parsed_distinct)
        for row in context.posterior.grammars
    ):
        warning = (
            "This audit was drawn with another grammar or corpus than those of this report, or "
            "with an earlier version of them. Its figures describe those."
        )
        blocks.append(Text(warning, "bad"))
    # Reports are shared, so they show file names without directories.
    sheets = [sheet._replace(path=Path(sheet.path.name)) for sheet in audit.sheets]
    blocks += replace(audit, sheets=sheets).iter_blocks()
    return Section("audit", "The audit", lead, [*blocks, *context.build_note_blocks(audit.notes)])
