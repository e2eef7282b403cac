"""The `Tagger` protocol, and the choice of a tagger for a language."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol, runtime_checkable

from satzbau.core import Progress, ignore_progress
from satzbau.core.tagging.preparation import WORD_TAGGER_NAMES, check_tagger
from satzbau.core.tagging.tagset import Tagset
lazy from satzbau.core.tagging.dutch.tagger import DutchTagger
lazy from satzbau.core.tagging.english.tagger import EnglishTagger
lazy from satzbau.core.tagging.stanza_tagger import StanzaTagger

type Utterances = Sequence[Sequence[str]]
"""The words and commas of each utterance, then its terminator if known."""


class TaggedWord(NamedTuple):
    """A word with its own tag and the four fields of its analysis."""

    form: str
    tag: str
    upos: str
    features: str = ""
    relation: str = ""
    head_offset: int = 0


class Tagger(Protocol):
    """Tags words. Models are loaded on first use, and utterances do not affect each other."""

    @property
    def tagset(self) -> Tagset:
        """The tagset that `tag` gives."""

    @property
    def identity(self) -> str:
        """A string that changes with any code, data file, library or model that affects tags."""

    @property
    def notes(self) -> Sequence[str]:
        """What the user should know about the loading of the model."""

    def tag(self, utterances: Utterances, progress: Progress = ignore_progress) -> list[list[str]]:
        """Return one tag per token of `utterances`."""


@runtime_checkable
class UniversalTagger(Tagger, Protocol):
    """A tagger that also gives Universal POS tags, and relations if it has a parser."""

    def analyse(
        self, utterances: Utterances, progress: Progress = ignore_progress, *, split: bool = True
    ) -> list[list[TaggedWord]]:
        """Return the words of `utterances`; with `split`, clitics become words of their own."""


def make_universal_tagger(
    name: str, language: str, model: Path | None = None
) -> UniversalTagger | None:
    """Create a tagger, or return None if the library `name` has no model for `language`.

    Args:
        name: `hanta` or `stanza`.
        language: An ISO 639-3 code.
        model: A local model for stanza.
    """
    check_tagger(name, model, WORD_TAGGER_NAMES)
    if name == "stanza":
        return StanzaTagger(language, model) if language else None
    return EnglishTagger() if language == "eng" else DutchTagger() if language == "nld" else None
