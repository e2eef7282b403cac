"""`audit report`: attribute parse failures to the grammar, the tagger or the speaker."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from satzbau.audit import estimates
from satzbau.audit.pooling import PooledSample
from satzbau.core import InputError, Progress, grammars, ignore_progress, tagging, to_list
from satzbau.core.textio import format_count
from satzbau.inputs import GrammarSource, load_grammar, match_level
from satzbau.results.audit import AuditReportResult

_MAX_LOCATIONS = 8


def audit_report(
    sheets: str | Path | Sequence[str | Path],
    *,
    grammar: GrammarSource | None = None,
    blank_is_no: bool = False,
    progress: Progress = ignore_progress,
) -> AuditReportResult:
    """Estimate from judged sheets how much of a corpus is ungrammatical, and why parses fail.

    The sheets are self-contained, so the estimates do not change when the grammar does.

    Args:
        sheets: One or more files from `audit_sample`: several judges' copies of one sample, or
            several samples. All must come from the same grammar and corpus.
        grammar: The current grammar. The result then lists the strings that it fixes or breaks.
        blank_is_no: Count an empty answer as no, for sheets in which only yes is marked.
        progress: The progress callback that all commands accept; this one does not call it.
    """
    if not (paths := [Path(sheet) for sheet in to_list(sheets)]):
        cause = "sheets must contain at least one path"
        raise InputError(cause, "Create a sheet with audit sample.", code="invalid-argument")
    pool = PooledSample(paths, blank_is_no=blank_is_no)
    current = None if grammar is None else load_grammar(grammar)
    if current and tagging.are_clause_terminals(t for s in pool.strings for t in s.item.tags):
        current = match_level(current, "clauses")
    strata = parsed, unparsed = [estimates.estimate_stratum(pool, flag) for flag in (True, False)]
    is_estimable = all(stratum.tags_possible.judged or not stratum.size for stratum in strata)
    table1 = estimates.compute_paper_table(parsed, unparsed) if is_estimable else None
    summaries, errors = list(pool.iter_summaries()), estimates.find_misclassified(pool, current)
    warnings = grammars.get_warnings(current) if current else ()
    return AuditReportResult(
        population=pool.population,
        sheets=summaries,
        rows=sum(sheet.rows for sheet in summaries),
        unanswered=sum(sheet.unanswered for sheet in summaries),
        parsed=parsed,
        unparsed=unparsed,
        table1=table1,
        table1_total=estimates.compute_paper_total(table1, pool.population) if table1 else None,
        estimate=estimates.estimate_total(strata, pool.population) if is_estimable else None,
        blame=estimates.attribute_failures(pool),
        agreement=list(pool.iter_agreements()),
        disputed=list(estimates.iter_disputed(pool)),
        grammar=current.name if current else None,
        missed=errors["missed"],
        accepted=errors["accepted"],
        broken=errors["broken"],
        notes=(*pool.notes, *_iter_contradiction_notes(pool), *warnings),
    )


def _iter_contradiction_notes(pool: PooledSample) -> Iterator[str]:
    rows = pool.iter_located_rows()
    if locations := [location for location, row in rows if row.answers == (True, True, False)]:
        ellipsis = " …" if len(locations) > _MAX_LOCATIONS else ""
        yield (
            f"In {format_count(len(locations), 'row')}, a grammatical, correctly tagged utterance "
            f"has a tag string judged impossible: {', '.join(locations[:_MAX_LOCATIONS])}{ellipsis}"
        )
