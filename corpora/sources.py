"""Discovery of the files of a corpus source, and dispatch to their readers."""

import os
import re
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from itertools import batched
from pathlib import Path, PurePath
from typing import IO
lazy from lzma import LZMAError
lazy from zipfile import BadZipFile, ZipFile

from satzbau.core import InputError, Progress, ignore_progress
from satzbau.core.corpora import streams
from satzbau.core.corpora.layouts.detection import LAYOUT_BY_EXTENSION
from satzbau.core.corpora.layouts.reader import read_document
from satzbau.core.corpora.layouts.rows import ROLE_BY_FILE_NAME
from satzbau.core.corpora.memory import MemoryFile, read_memory_file
from satzbau.core.corpora.reading import Document, ReadResult, get_extension
from satzbau.core.corpora.source_paths import build_source_names, remove_repeated_files
from satzbau.core.textio import format_count, translate_read_errors
lazy from satzbau.core.parallel import iter_results

MAX_UNPACKED_BYTES = 2 * 10**9
MAX_UNPACKED_BYTES_PER_FILE = 250 * 10**6

_MAX_BATCH_DOCUMENTS = 2000
_MIN_PARALLEL_BYTES, _MAX_PARALLEL_BYTES = 10**7, 5 * 10**8
_EXTENSIONS = (".txt", *LAYOUT_BY_EXTENSION)
# A directory's files with these extensions are read only if it has no other corpus files.
_SECONDARY_EXTENSIONS = (".xlsx", ".srt", ".vtt", ".sbv", ".vrt", ".tt", ".pos", ".mrg", ".ptb")
_FORMAT_HINT = "Give a .cha, .txt, .csv, .xlsx, .conllu, .tags or .zip file, or a directory."
_IGNORED_PATH = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/|(readme|licen[cs]e)[^/]*$)", re.IGNORECASE)
_KIND_NAMES = {"transcript": "untagged text", "tagged": "tagged text", "terminals": "bare tags"}


def read_sources(
    sources: Sequence[Path],
    *,
    layout: str | None = None,
    with_analysis: bool = False,
    progress: Progress = ignore_progress,
) -> ReadResult:
    """Read files, directories, zip archives and standard input (`-`) as one corpus.

    Args:
        sources: The paths to read, in order. All must have the same `ReadResult.kind`.
        layout: The layout of every file. By default it is detected for each.
        with_analysis: Also read CHAT's %mor and %gra tiers.
        progress: Receives the number of bytes read and the total.
    """
    if not sources:
        raise InputError("no corpus was named", _FORMAT_HINT, code="invalid-argument")
    if len(sources) == 1 and isinstance(sources[0], MemoryFile):
        return read_memory_file(sources[0], layout, with_analysis)
    notes: list[str] = []
    with ExitStack() as stack:
        documents = _list_distinct_documents(sources, stack, notes)
        empty_names: list[str] = []
        parts: list[ReadResult] = []
        reader = stack.enter_context(
            closing(_read_documents(documents, layout, with_analysis, progress))
        )
        for document, part in zip(documents, reader, strict=True):
            if len(part.corpus):
                parts.append(part)
                _check_same_kind(parts[0], part, document)
            else:
                empty_names.append(document.name)
    if not parts:
        raise InputError("the corpus has no utterances", code="empty-corpus", path=sources[0])
    if empty_names:
        notes.append(f"No utterances are in {_abbreviate_names(empty_names)}.")
    result = ReadResult.concatenate(parts)
    return replace(result, notes=(*notes, *result.notes))


def _read_documents(
    documents: list[Document], layout: str | None, with_analysis: bool, progress: Progress
) -> Generator[ReadResult]:
    """Read `documents` in order; in worker processes if they are many and fit in memory."""
    bytes_read, total, unpacked_size = 0, sum(document.size for document in documents), 0

    def report_bytes(size: int) -> None:
        progress("Reading", min(bytes_read + size, total), total)

    def unpack_document(document: Document, is_loaded: bool) -> Document:
        nonlocal unpacked_size
        with translate_read_errors(document.path):
            if document.name.lower().endswith(".gz"):
                document = streams.decompress_document(document, MAX_UNPACKED_BYTES_PER_FILE)
                unpacked_size += document.size
                _check_size(document.path, unpacked_size, MAX_UNPACKED_BYTES)
            # Workers cannot share the file position of an open archive.
            return document.load_bytes() if is_loaded else document

    read = partial(_read_unpacked, layout=layout, with_analysis=with_analysis)
    for batch in batched(documents, _MAX_BATCH_DOCUMENTS, strict=False):
        size = sum(document.size for document in batch)
        if len(batch) > 1 and _MIN_PARALLEL_BYTES <= size <= _MAX_PARALLEL_BYTES:
            parts = iter_results(read, [unpack_document(d, True) for d in batch], heavy=True)
        else:
            parts = (read(unpack_document(d, False), report_bytes=report_bytes) for d in batch)
        with closing(parts):
            for document, part in zip(batch, parts, strict=True):
                report_bytes(document.size)
                bytes_read += document.size
                yield part


def _read_unpacked(
    document: Document,
    layout: str | None,
    with_analysis: bool,
    report_bytes: Callable[[int], None] = lambda _: None,
) -> ReadResult:
    with translate_read_errors(document.path), _translate_unknown_extension(document):
        part = read_document(document, layout, with_analysis, report_bytes)
    if not layout and {"lines", "prose"}.intersection(part.layouts):
        _check_text_extension(document)
    return part


def list_source_files(source: Path) -> list[Path]:
    """Return the files on disk that `read_sources` opens for `source`."""
    return _list_files(source, notes=[])


def _list_files(source: Path, notes: list[str]) -> list[Path]:
    if isinstance(source, MemoryFile) or streams.is_standard_input(source):
        return [source]
    with translate_read_errors(source):
        if source.is_dir():
            names = _select_corpus_files(_iter_relative_paths(source), source, notes)
            return [source / name for name in names]
        if not source.exists():
            cause = "there is no such file or directory"
            raise InputError(cause, _FORMAT_HINT, code="file-not-found", path=source)
        if not source.is_file():
            remedy = "Save it to a file, or give - and pipe it to standard input."
            raise InputError(
                "it is not a regular file", remedy, code="unreadable-file", path=source
            )
        return [source]


def _abbreviate_names(names: list[str]) -> str:
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if names[3:] else "")


def _check_text_extension(document: Document) -> None:
    """Raise for an unknown extension: a grammar or a spreadsheet must not be read as prose."""
    if document.extension not in ("", *_EXTENSIONS, *_SECONDARY_EXTENSIONS):
        cause = f"unsupported corpus file extension {document.extension!r}"
        remedy = f"{_FORMAT_HINT} If it is plain text, pass --layout lines or --layout prose."
        raise document.make_error(cause, remedy, "unsupported-format") from None


@contextmanager
def _translate_unknown_extension(document: Document) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if error.code == "not-text":
            _check_text_extension(document)
        raise


def _check_same_kind(first: ReadResult, other: ReadResult, document: Document) -> None:
    if other.kind != first.kind:
        cause = f"cannot combine {_KIND_NAMES[other.kind]} with {_KIND_NAMES[first.kind]}"
        remedy = "Give sources of one kind; `satzbau prepare` tags untagged text."
        raise InputError(cause, remedy, code="mixed-formats", path=document.path)


def _iter_relative_paths(directory: Path) -> Iterator[str]:
    def raise_error(error: OSError) -> None:
        raise error

    visited = set()  # Symbolic links may form a cycle.
    for parent, subdirectories, files in os.walk(directory, onerror=raise_error, followlinks=True):
        if (real_path := os.path.realpath(parent)) in visited:
            subdirectories.clear()
            continue
        visited.add(real_path)
        subdirectories[:] = sorted(name for name in subdirectories if not name.startswith("."))
        yield from (Path(parent, name).relative_to(directory).as_posix() for name in files)


def _select_corpus_files(names: Iterable[str], source: Path, notes: list[str]) -> list[str]:
    """Select the corpus files of a directory or archive, and note skipped ones in `notes`."""
    visible = {name for name in names if not _IGNORED_PATH.search(name)}
    visible -= {f"{name}.gz" for name in visible}  # compressed copies
    names = [name for name in visible if get_extension(name) in _EXTENSIONS] or [
        name for name in visible if get_extension(name) in _SECONDARY_EXTENSIONS
    ]
    selected = (
        [name for name in names if get_extension(name) == ".cha"]
        or [
            name
            for name in names
            if PurePath(name.lower().removesuffix(".gz")).name in ROLE_BY_FILE_NAME
        ]
        or names
    )
    if not selected:
        cause = "it contains no corpus file"
        raise InputError(cause, _FORMAT_HINT, code="empty-corpus", path=source)
    if len(extensions := sorted(set(map(get_extension, selected)))) > 1:
        cause = f"it contains several file formats ({', '.join(extensions)})"
        remedy = "List the corpus files explicitly."
        raise InputError(cause, remedy, code="mixed-formats", path=source)
    if skipped := sorted(set(names) - set(selected)):
        notes.append(f"Not read as part of {source.name}: {_abbreviate_names(skipped)}.")
    return sorted(selected, key=lambda name: (name.lower(), name))


def _list_distinct_documents(
    sources: Sequence[Path], stack: ExitStack, notes: list[str]
) -> list[Document]:
    file_lists = [_list_files(source, notes) for source in sources]
    distinct = remove_repeated_files(file_lists)
    if repeat_count := sum(map(len, file_lists)) - sum(map(len, distinct)):
        skipped = format_count(repeat_count, "repetition")
        notes.append(f"A file that is named more than once counts once: {skipped} skipped.")
    used = [(source, files) for source, files in zip(sources, distinct, strict=True) if files]
    names = build_source_names([Path(os.path.abspath(source)) for source, _ in used])  # noqa: PTH100
    return [
        document
        for (source, files), name in zip(used, names, strict=True)
        for document in _list_documents(source, files, name, stack, notes)
    ]


def _list_documents(
    source: Path, files: list[Path], name: str, stack: ExitStack, notes: list[str]
) -> list[Document]:
    def build_document(file: Path) -> Document:
        file_name = PurePath(name, file.relative_to(source)).as_posix()
        return Document(file_name, str(file), file.stat().st_size, lambda: file.open("rb"))

    with translate_read_errors(source):
        if streams.is_standard_input(source):
            return [streams.build_standard_input_document()]
        if files == [source] and name.lower().endswith(".zip"):
            return _open_zip(source, name, stack, notes)
        return list(map(build_document, files))


def _check_size(path: str | Path, size: int, limit: int) -> None:
    if size > limit:
        cause = f"it would unpack to {size:,} bytes, and the limit is {limit:,}"
        remedy = "If it is a corpus, extract the archive and give the directory."
        raise InputError(cause, remedy, code="limit-exceeded", path=path)


def _open_zip(source: Path, name: str, stack: ExitStack, notes: list[str]) -> list[Document]:
    """Return the corpus files of a zip archive, which stays open until `stack` is closed."""

    @contextmanager
    def translate_zip_errors(path: str) -> Iterator[None]:
        try:
            yield
        except (BadZipFile, EOFError, LZMAError, RuntimeError, ValueError, zlib.error) as error:
            cause = f"cannot be unpacked: {error}"
            remedy = "Log in and download it again, or extract it and give the directory."
            raise InputError(cause, remedy, code="corrupt-archive", path=path) from None

    @contextmanager
    def open_member(member: str) -> Iterator[IO[bytes]]:
        with translate_zip_errors(f"{source}/{member}"), archive.open(member) as stream:
            yield stream

    with translate_zip_errors(str(source)):
        archive = stack.enter_context(ZipFile(source))
    documents = []
    for member in _select_corpus_files(archive.namelist(), source, notes):
        # zipfile never reads more than a member's declared size.
        path, size = f"{source}/{member}", archive.getinfo(member).file_size
        _check_size(path, size, MAX_UNPACKED_BYTES_PER_FILE)
        documents.append(Document(f"{name}/{member}", path, size, partial(open_member, member)))
    _check_size(source, sum(document.size for document in documents), MAX_UNPACKED_BYTES)
    return documents
