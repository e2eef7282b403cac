"""The files that a corpus argument reads, and the removal of their locations from shared output."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from satzbau.core import InputError, corpora
from satzbau.core.tagging import Preparation
from satzbau.inputs.corpus import CorpusSource, PreparedCorpus, resolve_corpus


def list_corpus_files(corpus: CorpusSource, preparation: Preparation | None) -> list[Path]:
    """List the files that `load_corpus` reads, without reading them."""
    if isinstance(corpus, Iterator):
        cause = f"the corpus is read twice, so it cannot be an iterator, got {corpus!r:.60}"
        raise InputError(cause, "Convert it with list().", code="invalid-argument")
    resolved = () if isinstance(corpus, list) and not corpus else resolve_corpus(corpus)
    if isinstance(resolved, PreparedCorpus):
        sources = [source for source in resolved.sources if source.exists()]
        settings = [resolved.preparation, preparation]
    else:
        sources = [source for source in resolved if not isinstance(source, corpora.MemoryFile)]
        settings = [preparation]
    files = [file for source in sources for file in corpora.list_source_files(source)]
    for options in (options for options in settings if isinstance(options, Preparation)):
        files += [*options.files, *([Path(options.model)] if options.model else [])]
    return files


def shorten_path_names(names: Sequence[str]) -> list[str]:
    """Return the distinct `names`, with each absolute path reduced to a distinct ending."""
    paths = {name: Path(name) for name in names if Path(name).is_absolute()}
    shortened = {name: name for name in names if name not in paths}
    for name, ending in zip(paths, corpora.build_source_names([*paths.values()]), strict=True):
        while ending in shortened.values():
            ending += "′"
        shortened[name] = ending
    return [shortened[name] for name in names]
