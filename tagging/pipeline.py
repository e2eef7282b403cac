"""The entry points from corpus files or texts to strings of terminals, with caching.

Cleaning, the taggers and the cache are imported lazily, since `.tags` files need none of them.
"""

from collections.abc import Collection, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path

from satzbau.core import Progress, corpora, ignore_progress
from satzbau.core.corpora import Corpus
from satzbau.core.tagging.clauses.level import choose_level, convert_to_clauses
from satzbau.core.tagging.filter_statistics import PreparationOutput, wrap_unprocessed
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.tagset_choice import Loader, choose_tagset
lazy from satzbau.core.tagging.cache import Cache
lazy from satzbau.core.tagging.dispatch import process_sources, process_texts
lazy from satzbau.core.tagging.fingerprint import get_reader_timestamps, hash_files, hash_values
lazy from satzbau.core.tagging.german.tagger import make_tagger
lazy from satzbau.core.tagging.stanza_model import compute_model_identity
lazy from satzbau.core.tagging.tag_aliases import resolve_tag_aliases
lazy from satzbau.core.tagging.tag_map import apply_tag_map, read_tag_map
lazy from satzbau.core.tagging.terminals import convert_to_terminals

_NOTED = ("upos", "xpos", "mor", "words")  # the tagsets whose choice is reported
DEMO_NOTE = (
    "The bundled sample is a model-written demo and no evidence about German. For real speech, "
    "download the German corpus Leo from CHILDES (talkbank.org, free login) and name Leo.zip as "
    "the corpus."
)


def prepare_terminals(
    sources: Sequence[Path],
    settings: Preparation,
    *,
    terminals: Collection[str] = (),
    is_for_shipped_grammars: bool = False,
    progress: Progress = ignore_progress,
) -> PreparationOutput:
    """Select, clean and tag a corpus, and convert its tags to terminals.

    Args:
        sources: Files, directories or zip archives, read as one corpus.
        settings: The selection, cleaning, tagging and terminal settings.
        terminals: The terminals of the grammars, which decide if `settings` name no tagset.
        is_for_shipped_grammars: Whether all grammars are shipped ones, which exist at both levels.
        progress: Called with a task name, the completed count and the total.
    """
    load = _create_loader(sources, settings, progress)
    level = settings.level
    if not level and not settings.tag_options and (is_for_shipped_grammars or not terminals):
        level = choose_level(load(None), is_for_shipped_grammars=is_for_shipped_grammars)
    if level == "clauses":
        return convert_to_clauses(load(None), keep_utterances=False)
    prepared = _choose_tags(load, settings, terminals)
    if "level" in prepared.properties:
        prepared = replace(prepared, properties=prepared.properties | {"level": "tags"})
    if prepared.tagger == "terminals":
        return replace(prepared, corpus=resolve_tag_aliases(prepared.corpus, terminals))
    corpus, notes = convert_to_terminals(prepared.corpus, settings, prepared.tagset, terminals)
    return replace(prepared, corpus=corpus, notes=(*prepared.notes, *notes))


def prepare_tags(
    sources: Sequence[Path],
    settings: Preparation,
    *,
    terminals: Collection[str] = (),
    progress: Progress = ignore_progress,
) -> PreparationOutput:
    """Return the corpus as a prepared file stores it: with all commas, and no split tags.

    Args:
        sources: Files, directories or zip archives, read as one corpus.
        settings: The selection, cleaning and tagging settings.
        terminals: The terminals of the grammars, which decide if `settings` name no tagset.
        progress: Called with a task name, the completed count and the total.
    """
    load = _create_loader(sources, settings, progress)
    if settings.level == "clauses":
        return convert_to_clauses(load(None), keep_utterances=True)
    return _choose_tags(load, settings, terminals)


def _create_loader(sources: Sequence[Path], settings: Preparation, progress: Progress) -> Loader:
    @cache
    def load(tagset: str | None) -> PreparationOutput:
        unfiltered = replace(settings, tagset=tagset, tag_map=None, types=False, min_count=1)
        return _load_tags(sources, unfiltered, progress)

    return load


def _choose_tags(
    load: Loader, settings: Preparation, terminals: Collection[str]
) -> PreparationOutput:
    """Return the corpus in the tagset that `settings` name, or else in that of `terminals`."""
    tag_map = read_tag_map(Path(settings.tag_map)) if settings.tag_map else None
    if settings.tagset:
        prepared = load(settings.tagset)
    else:
        source_tags = tag_map.list_source_tags(terminals) if tag_map else terminals
        prepared = choose_tagset(source_tags, load)
        if source_tags and prepared.tagger != "terminals" and prepared.tagset.name in _NOTED:
            name, title = prepared.tagset.name, prepared.tagset.title
            note = f"The terminals are {title} (--tagset {name})."
            prepared = replace(prepared, notes=(*prepared.notes, note))
    return apply_tag_map(prepared, tag_map) if tag_map else prepared


def _load_tags(
    sources: Sequence[Path], settings: Preparation, progress: Progress
) -> PreparationOutput:
    """Return the corpus from the cache, or else process it and cache it."""
    files = [file for source in sources for file in corpora.list_source_files(source)]
    if all(file.suffix.lower() in (".tags", ".yld") for file in files):
        source = corpora.read_sources(sources, layout=settings.layout, progress=progress)
        if source.kind == "terminals" and not any(source.corpus.speaker.values):
            return wrap_unprocessed(source, settings)
    cache, key = Cache(sources), _compute_cache_key(sources, settings)
    prepared = cache.load_corpus(key)
    if prepared is None:
        prepared = process_sources(sources, settings, cache, progress)
        # If an input changed meanwhile, it is unknown which version was read: do not cache.
        if prepared.tagger != "terminals" and _compute_cache_key(sources, settings) == key:
            cache.save_corpus(key, prepared)
    demo_notes = [DEMO_NOTE] if any(map(_is_from_sample, files)) else []
    return replace(prepared, notes=(*demo_notes, *cache.notes, *prepared.notes))


def tag_texts(
    texts: Sequence[str], settings: Preparation, terminals: Collection[str] = ()
) -> Corpus:
    """Return a corpus with one string of terminals per text. No utterance is dropped.

    Args:
        texts: Utterances as plain text. They are German unless `settings` name another language
            or another tagset than STTS.
        settings: The cleaning, tagging and terminal settings.
        terminals: The terminals of the grammar; see `convert_to_terminals`.
    """
    corpus, tagset = process_texts(texts, settings)
    if settings.tag_map:
        corpus = replace(corpus, tags=read_tag_map(Path(settings.tag_map)).apply(corpus.tags))
    return convert_to_terminals(corpus, settings, tagset, terminals)[0]


def _compute_cache_key(sources: Sequence[Path], settings: Preparation) -> str:
    """Hash all inputs of `_load_tags`, including the paths, which the `file` column stores."""
    files = [file for source in sources for file in corpora.list_source_files(source)]
    return hash_values(
        [path.absolute() for path in (*sources, *files)],
        hash_files([*files, *settings.files]),
        asdict(replace(settings, keep_terminator=False, keep_commas=False, split=())),
        make_tagger().identity,  # covers HanTa's version and all of `list_dependency_files()`
        settings.tagger == "stanza" and compute_model_identity(settings.model),
        get_reader_timestamps(),
    )


def _is_from_sample(file: Path) -> bool:
    if file.suffix.lower() == ".conllu":
        with file.open("rb") as stream:
            return DEMO_NOTE.encode() in stream.read(4096)
    sample = corpora.SAMPLE_DIRECTORY
    return file.parent.name == sample.name and file.parent.samefile(sample)
