"""`audit sample`: write a blind sheet of parsed and unparsed strings."""

from collections.abc import Iterator
from pathlib import Path

from satzbau.audit.row_key import Population
from satzbau.audit.sampling import compute_fingerprint, sample_items
from satzbau.audit.sheet_files import encode_new_sheet
from satzbau.commands.output_files import check_output
from satzbau.core import InputError, Progress, check_at_least, check_choice, ignore_progress, pcfg
from satzbau.core.tagging import Preparation
from satzbau.core.textio import format_count
from satzbau.inputs import (
    CorpusSource,
    GrammarSource,
    get_grammar_notes,
    list_corpus_files,
    load_corpus,
    load_grammar,
    match_grammar,
)
from satzbau.results.audit import AuditSampleResult

_SEPARATORS = {"comma": ",", "semicolon": ";"}


def audit_sample(
    grammar: GrammarSource,
    corpus: CorpusSource = None,
    *,
    out: str | Path,
    force: bool = False,
    size: int = 100,
    seed: int = 0,
    separator: str = "comma",
    preparation: Preparation | None = None,
    progress: Progress = ignore_progress,
) -> AuditSampleResult:
    """Write a sheet of distinct tag strings to judge, each with one of its utterances.

    The rows are shuffled, and do not show whether the grammar parses them.

    Args:
        grammar: A shipped name, a path or a loaded grammar.
        corpus: A path or a loaded corpus; by default the bundled sample.
        out: The `.csv` or `.xlsx` file to write.
        force: Replace `out` even if it is not satzbau's own unedited output. A judged sheet
            is first copied to `NAME.backup-1.csv`.
        size: The number of strings per stratum (parsed and unparsed). A smaller stratum is
            included completely.
        seed: The random seed.
        separator: For `.csv`: `comma`, or `semicolon`, which a German Excel expects.
        preparation: How a raw corpus is selected, cleaned and tagged.
        progress: Receives progress updates while the corpus is loaded.
    """
    out = Path(out)
    check_at_least(1, size=size)
    check_at_least(0, seed=seed)
    check_choice("separator", separator, _SEPARATORS)
    if out.suffix.lower() not in (".csv", ".xlsx"):
        cause = f"out must end in .csv or .xlsx, got {out.name}"
        raise InputError(cause, "Change the extension.", code="unsupported-format", path=out)
    grammar = load_grammar(grammar)
    inputs = [*grammar.files, *list_corpus_files(corpus, preparation)]
    output = check_output(out, "sheet", inputs, force=force)
    prepared = load_corpus(corpus, preparation, progress, grammars=[grammar])
    grammar = match_grammar(grammar, prepared)
    parsed = pcfg.recognise(grammar, prepared.strings)
    sizes = int(parsed.sum()), int((~parsed).sum())
    fingerprint = compute_fingerprint(prepared.strings, parsed)
    population = Population(grammar.name, prepared.name, len(prepared), *sizes, fingerprint)
    items = sample_items(prepared, parsed, population, size, seed)
    output.write_bytes(encode_new_sheet(items, out, _SEPARATORS[separator]))
    notes = (*prepared.notes, *get_grammar_notes([grammar], prepared))
    notes += (*_iter_notes(population, size), *output.notes)
    return AuditSampleResult(out, population, min(size, sizes[0]), min(size, sizes[1]), seed, notes)


def _iter_notes(population: Population, size: int) -> Iterator[str]:
    for count, name in ((population.parsed, "parsed"), (population.unparsed, "unparsed")):
        if not count:
            yield f"There are no {name} strings, so the sheet has one stratum and is not blind."
        elif count < size:
            strings = format_count(count, f"{name} string")
            yield f"The corpus has only {strings}; the sheet has them all."
