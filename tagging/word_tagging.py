"""Tagging the words of a corpus with the tagger for their language."""

from pathlib import Path

from satzbau.core import InputError, Progress, ignore_progress
from satzbau.core.corpora import Column, Corpus, get_language_name
from satzbau.core.tagging import annotation
from satzbau.core.tagging.cache import Cache
from satzbau.core.tagging.conversion import Conversion, convert_tags
from satzbau.core.tagging.hanta_tagger import load_model
from satzbau.core.tagging.language_identification import identify_language
from satzbau.core.tagging.preparation import Preparation
from satzbau.core.tagging.selection import GERMAN
from satzbau.core.tagging.tagger import UniversalTagger, make_universal_tagger
from satzbau.core.tagging.wordlists import WordLists

_LOG_UNSEEN_WORD = -18.0


def has_tagger(language: str, settings: Preparation) -> bool:
    """Return whether the tagger that `settings` name has a model for `language`."""
    return language == GERMAN or _create_tagger(language, settings) is not None


def identify_text_language(corpus: Corpus, lists: WordLists) -> str:
    """Identify the language of a few typed sentences.

    Where `identify_language` is in doubt, the word frequencies of HanTa's models decide.
    """
    if (language := identify_language(corpus, lists)) not in (GERMAN, ""):
        return language
    words = [word.lower() for word in corpus.words.values]
    lexicons = {GERMAN: load_model("ger").cache, "eng": load_model("en").cache}

    def score_words(language: str) -> float:
        entries = (lexicons[language].get(word, ()) for word in words)
        return sum(max((score for _, score in e), default=_LOG_UNSEEN_WORD) for e in entries)

    return max(lexicons, key=score_words)


def tag_words(
    corpus: Corpus,
    language: str,
    settings: Preparation,
    capitalisation: Column | None = None,
    cache: Cache | None = None,
    progress: Progress = ignore_progress,
) -> Conversion:
    """Tag `corpus` in `settings.tagset`; by default with STTS in German, and otherwise with UPOS.

    Args:
        corpus: Cleaned utterances. In a language other than German their clitics are split off.
        language: An ISO 639-3 code.
        settings: Supplies the tagger, the tagset and the level.
        capitalisation: The convention of each German utterance; by default detected.
        cache: Holds the tags of the utterances that were tagged before.
        progress: Called with a task name, the completed count and the total.
    """
    needs_parser = settings.level == "clauses" and settings.tagger == "stanza"
    if language == GERMAN and not needs_parser:
        styles = capitalisation or annotation.detect_source_capitalisation(corpus)
        corpus = annotation.tag_corpus(corpus, styles, settings, cache, progress)
        return convert_tags(corpus, "stts", settings.tagset)
    if (tagger := _create_tagger(language, settings)) is None:
        raise make_no_tagger_error(language, settings)
    batch_size = annotation.BATCH_SIZES[settings.tagger or "hanta"]
    corpus = annotation.analyse_corpus(corpus, tagger, batch_size, cache, progress)
    converted = convert_tags(corpus, "xpos", settings.tagset or "upos")
    return converted._replace(notes=())


def _create_tagger(language: str, settings: Preparation) -> UniversalTagger | None:
    model = Path(settings.model) if settings.model else None
    return make_universal_tagger(settings.tagger or "hanta", language, model)


def make_no_tagger_error(language: str, settings: Preparation) -> InputError:
    """Build the error for text in `language`, for which `has_tagger` is false."""
    cause = "the language of the text is not recognised"
    if language:
        cause = f"it is in {get_language_name(language)}, for which HanTa has no model"
    remedy = "Give a CoNLL-U file or CHAT with a %mor tier, or add --tagger stanza."
    if not settings.language:
        remedy += " If the language is wrong, name it, as in --language deu."
    return InputError(cause, remedy, code="unsupported-language")
