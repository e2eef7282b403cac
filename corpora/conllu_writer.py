"""The CoNLL-U writer for prepared corpora."""

from collections.abc import Mapping
from itertools import starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from satzbau.core.arrays import compute_offsets
from satzbau.core.corpora import analysis
from satzbau.core.corpora.conllu_header import FORMAT_KEY, FORMAT_VERSION
from satzbau.core.corpora.corpus import Column, Corpus
from satzbau.core.textio import fill_checksum, format_checksum_marker, write_atomically

TEXT_COMMENTS = (
    *("text", "speaker", "role", "language", "terminator"),
    *("file", "transcript", "child", "tree"),
)
COMMA_AFTER = "CommaAfter=Yes"
MISC_KEYS = {"xpos": "XPOS", "mor": "Mor", "readings": "Readings"}
"""The annotations that are stored in the MISC column, each with its key."""

_UTTERANCE_BATCH_SIZE = 50_000


def write_conllu(corpus: Corpus, path: Path, *, header: Mapping[str, str]) -> None:
    """Write words, tags and annotations as token lines, and all other fields as comments.

    A comma becomes `CommaAfter=Yes` on the preceding word, so that the token lines are the
    grammar's input. CoNLL-U has no empty sentences, so an empty utterance gets the token `_`.

    Args:
        corpus: The corpus to write.
        path: The output file, which is replaced atomically.
        header: Comments to write before the first utterance.
    """
    identity = {FORMAT_KEY: FORMAT_VERSION, "checksum": format_checksum_marker("corpus")}
    comments = starmap(_format_comment, {**identity, **header}.items())
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as stream:
        # File names in comments may contain lone surrogates.
        stream.write("".join(comments).encode(errors="replace"))
        for start in range(0, len(corpus), _UTTERANCE_BATCH_SIZE):
            batch = corpus.take(np.arange(start, min(start + _UTTERANCE_BATCH_SIZE, len(corpus))))
            stream.write(_format_sentences(batch, start + 1).encode(errors="replace"))
        stream.flush()
        fill_checksum(temporary_path)


def _collapse_whitespace(value: str) -> str:
    return " ".join(value.split())


def _format_comment(key: str, value: str) -> str:
    return f"# {key} = {_collapse_whitespace(value)}\n" if value.strip() else ""


def _format_column(column: Column, template: str, default: str = "") -> NDArray[np.object_]:
    column = column.drop_unused_values()
    values = [_collapse_whitespace(value) or default for value in column.values]
    return np.array([value and template.format(value) for value in values], object)[column.codes]


def _format_sentences(corpus: Corpus, first_id: int) -> str:
    ages = Column.from_strings(map(str, corpus.age.tolist()))
    comments = zip(
        (f"# sent_id = {first_id + index}\n" for index in range(len(corpus))),
        *(_format_column(getattr(corpus, key), f"# {key} = {{}}\n") for key in TEXT_COMMENTS),
        (f"# line = {line}\n" for line in corpus.line.tolist()),
        _format_column(ages.map(lambda age: age.replace("nan", "")), "# age = {}\n"),
        strict=True,
    )
    offsets, rows = _format_token_lines(corpus)
    placeholder = "1" + "\t_" * 9 + "\n"
    return "".join(
        f"{''.join(lines)}{''.join(rows[start:stop]) or placeholder}\n"
        for lines, start, stop in zip(comments, offsets, offsets[1:], strict=False)
    )


def _format_token_lines(corpus: Corpus) -> tuple[list[int], list[str]]:
    """Return each utterance's offset into the token lines, and those lines."""
    is_comma = corpus.words.mask(",".__eq__) & corpus.tags.mask("$,".__eq__)
    is_attached = is_comma & ~np.roll(is_comma, 1) & (_compute_token_indices(corpus.offsets) > 0)
    offsets = compute_offsets(~is_attached)[corpus.offsets]
    has_comma = np.roll(is_attached, -1)[~is_attached]
    corpus = corpus.take_tokens(offsets, np.flatnonzero(~is_attached))
    indices = _compute_token_indices(offsets)
    ids = np.array([str(index + 1) for index in range(corpus.lengths.max())], object)
    upos, syntax = _format_analysis(corpus, indices, ids)
    rows = ids[indices] + _format_column(corpus.words, "\t{}\t_\t", "_") + upos
    rows += _format_column(corpus.tags, "\t{}\t", "_") + syntax + _format_misc(corpus, has_comma)
    return offsets.tolist(), rows.tolist()


def _format_analysis(
    corpus: Corpus, indices: NDArray[np.intp], ids: NDArray[np.object_]
) -> tuple[NDArray[np.object_] | str, NDArray[np.object_] | str]:
    """Return the UPOS field of each token, and its fields from FEATS to DEPS."""
    if (column := corpus.annotations.get("analysis")) is None:
        return "_", "_\t_\t_\t_\t"
    offsets = analysis.get_head_offsets(column)
    relations = analysis.get_analysis_field(column, analysis.AnalysisField.RELATION)
    no_head = np.array(["_", "0"], object)[relations.mask("root".__eq__).astype(int)]
    syntax = _format_column(
        analysis.get_analysis_field(column, analysis.AnalysisField.FEATURES), "{}\t", "_"
    )
    syntax += np.where(offsets, ids[indices + offsets], no_head)
    syntax += _format_column(relations, "\t{}\t_\t", "_")
    return _format_column(
        analysis.get_analysis_field(column, analysis.AnalysisField.UPOS), "{}", "_"
    ), syntax


def _format_misc(corpus: Corpus, has_comma: NDArray[np.bool_]) -> NDArray[np.object_]:
    """Return the MISC field of each token, with the line end."""
    misc = Column(has_comma.astype(np.int32), ("", f"{COMMA_AFTER}|"))
    for name, key in MISC_KEYS.items():
        if column := corpus.annotations.get(name):
            escaped = column.map(lambda value: value.replace("%", "%25").replace("|", "%7C"))
            items = _format_column(misc, "{}") + _format_column(escaped, f"{key}={{}}|")
            misc = Column.from_strings(items.tolist())
    return _format_column(misc.map(lambda value: value.removesuffix("|")), "{}\n", "_")


def _compute_token_indices(offsets: NDArray[np.intp]) -> NDArray[np.intp]:
    """Return each token's index within its utterance."""
    return np.arange(offsets[-1]) - np.repeat(offsets[:-1], np.diff(offsets))
