"""The report sections that compare the grammars."""

from collections.abc import Iterator
from dataclasses import replace

from satzbau.rendering import Block, Table, Text
from satzbau.results.posterior import PosteriorResult
from satzbau.results.posterior_sections import iter_attribution_tables
from satzbau.results.report.section import CollapsibleBlock, ReportContext, Section


def build_scores_section(posterior: PosteriorResult) -> Section:
    """Lay out the tables of scores and margins, with their explanations."""
    lead = (
        "A score adds two things: how probable a grammar makes the corpus (the likelihood), and "
        "how simple the grammar is (the prior). Their sum is the posterior. All are natural "
        "logarithms, so the number closest to zero is the best, and only differences matter."
    )
    tables = {block.key: block for block in posterior.iter_blocks() if isinstance(block, Table)}
    strict = (
        "The strict score gives the verdict. It makes every grammar account for the whole corpus: "
        "what the rules do not explain is put down to noise, that is, to tags in random order, "
        "which is costly. The share of noise is not an error rate. The last four rows are "
        "baselines without rules, which predict each tag from up to three before it."
    )
    subset = (
        "The subset score is that of Heuser & Tsvilodub (2021, Table 2). It looks only at the "
        "utterances that a grammar parses, and then rewards it for parsing more. A grammar that "
        "accepts anything can win it, so it is shown for comparison only."
    )
    intervals = (
        "The intervals below show how much each lead would vary from one sample of "
        f"{posterior.resampled} to another. The corpus supports a grammar only if its leads stay "
        "above zero, with the prior and without it. It must also beat noise alone, prefer the "
        "corpus to a shuffled copy, and keep its lead when the noise may imitate pairs of tags."
    )
    scores = replace(tables["strict"], title="Each grammar's strict score, the best first")
    blocks: list[Block] = [scores, Text(strict)]
    if "margins" in tables:
        blocks += [Text(intervals), tables["margins"]]
    blocks += [Text(subset), tables["subset"]]
    return Section("scores", "The scores", lead, blocks)


def build_attribution_section(posterior: PosteriorResult) -> Section:
    """Lay out the contributions to each margin; all but the first rival's are collapsed."""
    lead = (
        "Apart from the price of the rules, a lead is a sum over utterances and can be traced to "
        "them. A rule's margin is the part from all utterances whose likeliest tree uses it. One "
        "utterance uses many rules, so the rows overlap and do not add up."
    )
    blocks: list[Block | CollapsibleBlock] = []
    for attribution in posterior.why or ():
        if tables := list(iter_attribution_tables(attribution)):
            collapsed = CollapsibleBlock(f"Against {attribution.rival}", tables)
            blocks += [collapsed] if blocks else tables
    best = posterior.grammars[0].name
    if not posterior.why:
        blocks = [Text(f"{best} has no rival here, so there is no lead to trace.")]
    elif posterior.outcome == "noise":
        blocks = [Text("No grammar beats noise, so there is no lead to trace.")]
    elif not posterior.grammars[0].parsed:
        text = f"{best} has the highest score but parses nothing, so no rule gives it a lead."
        blocks = [Text(text)]
    elif not blocks:
        blocks = [Text(f"No utterance favours {best} over a rival, so there is nothing to trace.")]
    elif posterior.winner is None:
        blocks.insert(0, Text(f"{best} has the highest score, but it is no winner.", "strong"))
    return Section("reasons", "Where the lead comes from", lead, blocks)


def build_curve_section(context: ReportContext) -> Section:
    """Lay out the learning curve, or the reason why it was skipped."""
    lead = (
        "The comparison is repeated on ever larger random samples of the corpus, and by the "
        "child's age if ages are known. A grammar is ahead where its line is above zero, and a "
        "band spans the samples of one size. With little input the simplest grammar leads; this "
        "describes an ideal learner with these few choices, and not how fast children learn."
    )
    title, result = "How much input it takes", context.curve
    if isinstance(result, str):
        return Section("curve", title, lead, [Text(result, "strong")])
    tables = CollapsibleBlock("The curve in numbers", list(result.tables.values()))
    blocks: list[Block] = [Text(result.verdict, "strong"), *result.plots.values()]
    notes = context.build_note_blocks(result.notes)
    return Section("curve", title, lead, [*blocks, tables, *notes])


def iter_development_sections(context: ReportContext) -> Iterator[Section]:
    """Yield the section with the verdict and the coverage by age, if the corpus has ages."""
    if (result := context.development) is None:
        return
    lead = (
        "Here each band of the child's age stands alone, whereas the curve above accumulates the "
        "speech. The grammars are fitted to each band afresh, and the verdict follows the same "
        "rules as for the whole corpus. A band with little speech often decides nothing, which "
        "does not show that the speakers lack a grammar. Vertical lines are 95% intervals."
    )
    coverage = context.coverages[context.focus_index]
    blocks: list[Block | CollapsibleBlock] = (
        [Text(result, "strong")] if isinstance(result, str) else list(result.iter_group_blocks())
    )
    table = CollapsibleBlock("The coverage in numbers", [coverage.tables["groups"]])
    blocks += [coverage.plots["groups"], table, *context.build_note_blocks(coverage.notes)]
    yield Section("development", "Development by age", lead, blocks)


def build_bigspa_section(context: ReportContext) -> Section:
    """Lay out the BIG-SPA accuracies, or the reason why the task was skipped."""
    lead = (
        "In the BIG–SPA task of Chang, Lieven & Tomasello (2008), a learner is handed "
        "the tags of an utterance that it was not trained on, as an unordered bag, and must say "
        "them one by one in the right order. Its sentence prediction accuracy (SPA) is the "
        "percentage of utterances that come out wholly right. The task rewards the commonest "
        "order, not every grammatical one, so it has no part in the verdict."
    )
    title, result = "Putting tags in order", context.bigspa
    if isinstance(result, str):
        return Section("bigspa", title, lead, [Text(result, "strong")])
    learners = (
        "Beside the grammars stand learners without rules. Chance guesses; bigram goes by the "
        "tag said last; adjacency-prominence goes by that tag, and also by which tags tend to "
        "come before which others anywhere in an utterance."
    )
    totals, lengths = (_drop_constant_columns(result.tables[key]) for key in ("results", "lengths"))
    blocks: list[Block | CollapsibleBlock] = [Text(learners), result.plots["figure6"], totals]
    blocks.append(CollapsibleBlock("By the length of the utterance", [lengths]))
    return Section("bigspa", title, lead, [*blocks, *context.build_note_blocks(result.notes)])


def _drop_constant_columns(table: Table) -> Table:
    """Drop the text columns that have the same value in every row, such as the corpus name."""
    indices = [
        index
        for index, field in enumerate(table.fields)
        if field.format or len({row[index] for row in table.rows}) > 1
    ]
    rows = [[row[index] for index in indices] for row in table.rows]
    return replace(table, fields=[table.fields[index] for index in indices], rows=rows)
