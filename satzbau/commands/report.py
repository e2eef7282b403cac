"""The `report` command: run the analyses of a comparison and write them as one HTML page."""

import re
from dataclasses import replace
from functools import partial
from itertools import compress, takewhile
from pathlib import Path
from typing import Any

from satzbau.analysis.budget import MAX_REFIT_COST
from satzbau.analysis.comparison.learning_curve import get_default_sizes
from satzbau.analysis.grouping import choose_age_keys
from satzbau.analysis.rule_examples import build_rule_listing, find_best_parses
from satzbau.analysis.scores import GrammarScore
from satzbau.commands.audit_report import audit_report
from satzbau.commands.bigspa import bigspa
from satzbau.commands.coverage import coverage
from satzbau.commands.curve import curve
from satzbau.commands.explain import diagnose_failures
from satzbau.commands.output_files import check_output
from satzbau.commands.posterior import posterior
from satzbau.core import InputError, Progress, ignore_progress, pcfg, textio, to_list
from satzbau.core.grammars import Grammar
from satzbau.core.parallel import limit_jobs
from satzbau.core.tagging import Preparation, get_cache_directory
from satzbau.inputs import (
    CorpusSource,
    GrammarSources,
    PreparedCorpus,
    list_corpus_files,
    load_compared_grammars,
    load_comparison,
    shorten_path_names,
)
from satzbau.rendering.html import remove_directories
from satzbau.results.bigspa import BigSpaResult
from satzbau.results.curve import CurveResult
from satzbau.results.report.page import ReportResult, render_page
from satzbau.results.report.section import ReportContext

# The curve omits subsamples above both limits: they are slow, and close to the whole corpus.
_MAX_SUBSAMPLE_SIZE, _MAX_SUBSAMPLE_SHARE = 3000, 0.2
_BASELINE_LEARNERS = ("chance", "bigram", "adjacency-prominence")
_MAX_DESCRIPTION_LENGTH = 200


@limit_jobs
def report(
    grammar: GrammarSources = None,
    corpus: CorpusSource = None,
    *,
    out: str | Path | None = None,
    force: bool = False,
    against: GrammarSources = None,
    audit: str | Path | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> ReportResult:
    """Compare grammars on a corpus, and present the evidence in one self-contained HTML page.

    Args:
        grammar: One or several grammars. The trees and the causes of failures are for the best of
            them; by default for the best of the rivals.
        corpus: A path or a loaded corpus; by default the bundled sample.
        out: The `.html` file to write. Without it, the page is only in the result's `html`.
        force: Replace `out` even if it is not satzbau's own unedited output.
        against: The rivals; by default the four shipped grammars.
        audit: A judged sheet of `audit_sample`, whose report is included.
        seed: The seed of the bootstrap, the subsamples and the overgeneration probes.
        jobs: The number of worker processes; by default all cores if the cost is high.
        scheduler: The address of a Dask scheduler that runs the fits.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Called with the task, the completed steps and the total steps.
    """
    grammars, _ = load_compared_grammars(grammar, against)
    input_paths = [*(path for g in grammars for path in g.files), *map(Path, to_list(audit))]
    input_paths += list_corpus_files(corpus, preparation)
    output = None
    if out is not None:
        textio.check_output_is_not_input(out := Path(out), input_paths)
        _check_extension(out)
        output = check_output(out, "report", input_paths, force=force)
    audit_result = None if audit is None else audit_report(audit)
    grammars, requested_names, prepared = load_comparison(
        grammar, against, corpus, preparation, progress
    )
    requested_flags = [g.name in requested_names for g in grammars]
    names = shorten_path_names([g.name for g in grammars])
    grammars = [replace(g, name=name) for g, name in zip(grammars, names, strict=True)]
    execution: dict[str, Any] = {"jobs": jobs, "scheduler": scheduler, "progress": progress}
    requested = list(compress(grammars, requested_flags))
    comparison = posterior(requested, prepared, against=grammars, why=True, seed=seed, **execution)
    grammars.sort(key=lambda g: list(comparison.trained).index(g.name))
    scores = comparison.grammars
    focus = min(range(len(scores)), key=lambda i: (not scores[i].named, not scores[i].parsed))

    listings, focus_parses, slow_names = [], [], []
    for index, trained in enumerate(comparison.trained.values()):
        progress("Finding examples", index, len(grammars))
        forest = pcfg.parse(trained, prepared.strings)
        if forest.cost_per_iteration > MAX_REFIT_COST:
            slow_names.append(trained.name)
        parses = find_best_parses(forest, prepared)
        listings.append(build_rule_listing(trained, parses))
        if index == focus:
            focus_parses, focus_parsed = parses, forest.parsed
    explanation = None
    if scores[focus].parsed < len(prepared):
        explanation = diagnose_failures(grammars[focus], prepared, focus_parsed, progress=progress)
    get_skip_reason = partial(_get_skip_reason, scores, slow_names)
    # min_count applies within each band, and could leave all of them empty.
    by = [] if prepared.preparation.min_count > 1 else choose_age_keys(prepared.corpus)
    development = None
    if by:
        development = get_skip_reason(f"posterior --by {' --by '.join(by)}") or posterior(
            corpus=prepared, against=grammars, by=by, seed=seed, **execution
        )
    context = ReportContext(
        corpus=prepared,
        grammars=grammars,
        descriptions=[_read_description(g) for g in grammars],
        posterior=comparison,
        rule_listings=listings,
        focus_index=focus,
        focus_parses=focus_parses,
        coverages=[
            coverage(g, prepared, by=by if index == focus else None, seed=seed, progress=progress)
            for index, g in enumerate(grammars)
        ],
        curve=_run_curve(grammars, prepared, get_skip_reason("curve"), seed=seed, **execution),
        bigspa=get_skip_reason("bigspa") or _run_bigspa(grammars, prepared, **execution),
        development=development,
        explanation=explanation,
        audit=audit_result,
    )
    private_paths = [*input_paths, *prepared.sources, get_cache_directory()]
    html = remove_directories(render_page(context), private_paths)
    if output:
        html = output.write_text(html.rstrip() + "\n", "<!-- {} -->")
    verdict = comparison.outcome, comparison.winner, comparison.verdict, comparison.caveats
    return ReportResult(out, *verdict, comparison.signature, comparison.notes, html, comparison)


def _get_skip_reason(scores: list[GrammarScore], slow_names: list[str], command: str) -> str:
    """Return why `command`, which refits the grammars, is skipped; or else the empty string."""
    if not any(score.parsed for score in scores):
        return "No grammar parses anything here, so there is nothing to learn from."
    if not slow_names:
        return ""
    return (
        f"This is left out, since fitting {textio.join_names(slow_names)} to this corpus again "
        f"would take very long. The command satzbau {command} runs it by itself."
    )


def _run_curve(
    grammars: list[Grammar], corpus: PreparedCorpus, skip_reason: str, **options: Any
) -> CurveResult | str:
    """Return the learning curve, or the reason why there is none."""
    max_size = max(_MAX_SUBSAMPLE_SIZE, _MAX_SUBSAMPLE_SHARE * len(corpus))
    sizes = [size for size in get_default_sizes(len(corpus)) if size <= max_size]
    if len(grammars) == 1:
        return "With one grammar there is no choice to make, and so no curve."
    if not sizes:
        return "The corpus is too small to take samples of."
    return skip_reason or curve(corpus=corpus, against=grammars, sizes=sizes, **options)


def _run_bigspa(
    grammars: list[Grammar], corpus: PreparedCorpus, **options: Any
) -> BigSpaResult | str:
    """Return the BIG-SPA result, or the reason why there is none."""
    # An induced grammar has seen the test utterances.
    if not (grammars := [grammar for grammar in grammars if not grammar.induction_kind]):
        return "The task needs a grammar that is not induced from the corpus."
    try:
        return bigspa(corpus, grammars=grammars, learners=_BASELINE_LEARNERS, **options)
    except InputError as error:
        return f"The task cannot be run: {error.cause}."


def _read_description(grammar: Grammar) -> str:
    """Return the first sentence of the grammar file's opening comment, or the empty string."""
    if not (grammar.files and grammar.files[0].is_file()):
        return ""
    lines = textio.read_text(grammar.files[0]).lstrip().splitlines()
    comment = (line.strip("#=-* \t") for line in takewhile(lambda s: s.startswith("#"), lines))
    paragraph = "\n".join(comment).strip().partition("\n\n")[0]
    sentence = re.split(r"(?<=[.!?])\s+(?=[A-ZÄÖÜ])", " ".join(paragraph.split()))[0]
    return "" if "->" in sentence or len(sentence) > _MAX_DESCRIPTION_LENGTH else sentence


def _check_extension(out: Path) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        remedy = "The report is a web page. For a PDF, print it from a browser."
        raise InputError("out must end in .html", remedy, code="invalid-argument", path=out)
