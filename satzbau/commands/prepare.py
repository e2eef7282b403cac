"""The `prepare` command: write a corpus as tagged CoNLL-U, with per-step statistics."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from satzbau.commands.output_files import check_output
from satzbau.core import InputError, Progress, corpora, ignore_progress, tagging
from satzbau.core.tagging import DEMO_NOTE, Preparation, PreparationOutput
from satzbau.core.textio import check_output_is_not_input
from satzbau.inputs import (
    CorpusSource,
    PreparedCorpus,
    list_corpus_files,
    load_stored_corpus,
    resolve_corpus,
)
from satzbau.results.prepare import PrepareResult
from satzbau.version import __version__
lazy from satzbau.core.textio import format_csv


def prepare(
    sources: CorpusSource,
    out: str | Path | None = None,
    *,
    preparation: Preparation | None = None,
    dropped: str | Path | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
) -> PrepareResult:
    """Select, clean and tag a corpus, and report what each step changed or dropped.

    Args:
        sources: Files, directories or zip archives, which are read as one corpus; or any
            other value that `load_corpus` accepts.
        out: The CoNLL-U file to write. Every command reads it as it would read the sources.
        preparation: The settings. `keep_commas`, `keep_terminator` and `split` do not affect the
            file; they apply when it is read.
        dropped: A CSV file to write the dropped utterances to, each with its location and reason.
        force: Replace `out` and `dropped` even if they are not satzbau's own unedited output.
        progress: Called with a task name, the completed count and the total.
    """
    resolved = resolve_corpus(() if sources is None else sources)
    if isinstance(resolved, PreparedCorpus):
        paths, selections = list(resolved.sources), resolved.selections
        settings = preparation or resolved.preparation
    else:
        paths, selections, settings = list(resolved), (), preparation or Preparation()
    out, dropped = (None if path is None else Path(path) for path in (out, dropped))
    inputs = list_corpus_files(resolved, settings)
    _check_output_names(out, dropped, inputs)
    corpus_file = out and check_output(out, "corpus", inputs, force=force)
    dropped_file = dropped and check_output(dropped, "dropped", inputs, force=force)
    prepared = load_stored_corpus(paths, settings, progress=progress, selections=selections)
    if prepared.tagger == "terminals":
        prepared = replace(prepared, tagger="source")
    notes = prepared.notes
    if dropped_file:
        table = _format_dropped_csv(paths, settings, prepared)
        dropped_file.write_table(table.encode("utf-8-sig", errors="replace"))
    if corpus_file:
        header = {"generator": f"satzbau {__version__}"}
        header["note"] = DEMO_NOTE if DEMO_NOTE in notes else ""
        header |= tagging.build_provenance(prepared, settings).format_header()
        language = prepared.properties.get("language", "")
        corpus = tagging.add_stored_readings(prepared.corpus, prepared.tagset, language)
        corpus = tagging.drop_redundant_annotations(corpus, prepared.tagset.name)
        corpus_file.prepare_replacement()
        corpora.write_conllu(corpus, corpus_file.path, header=header)
    funnel, words = prepared.funnel, int(tagging.count_words(prepared.corpus).sum())
    layout = prepared.properties.get("layout", "conllu")
    return PrepareResult(
        funnel.read,
        funnel.kept,
        funnel.dropped,
        funnel.steps,
        words,
        prepared.tagger,
        out,
        notes,
        layout,
    )


def _check_output_names(out: Path | None, dropped: Path | None, inputs: list[Path]) -> None:
    for path in filter(None, (out, dropped)):
        check_output_is_not_input(path, inputs)
    if out and out.suffix.lower() != ".conllu":
        remedy = "Commands detect a corpus's format by its file extension."
        raise InputError("--out must end in .conllu", remedy, code="invalid-argument", path=out)
    if dropped and dropped.suffix.lower() in (".xlsx", ".xls", ".ods"):
        cause, remedy = "--dropped is written as CSV", "Give a name that ends in .csv."
        raise InputError(cause, remedy, code="invalid-argument", path=dropped)
    if out and dropped and out.resolve() == dropped.resolve():
        raise InputError(
            "--out and --dropped name the same file", code="conflicting-options", path=out
        )


def _format_dropped_csv(
    sources: list[Path], settings: Preparation, prepared: PreparationOutput
) -> str:
    corpus = corpora.read_sources(sources, layout=settings.layout).corpus
    if len(corpus) != prepared.funnel.read:
        raise InputError("the corpus changed while being read", "Run again.", code="input-changed")
    dropped = corpus.take(np.flatnonzero(prepared.dropped_by))
    steps = prepared.dropped_by[prepared.dropped_by > 0].tolist()
    reasons = [prepared.funnel.steps[step - 1].name for step in steps]
    columns = (dropped.file, dropped.speaker, dropped.text)
    file, speaker, text = (column.get_slice(0, len(dropped)) for column in columns)
    rows = zip(file, dropped.line.tolist(), speaker, reasons, text, strict=True)
    return format_csv([("file", "line", "speaker", "reason", "text"), *rows])
