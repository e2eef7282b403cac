"""stanza's tagger and parser, for any of its languages."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from satzbau.core import Progress, ignore_progress
from satzbau.core.tagging.fingerprint import hash_files, list_dependency_files
from satzbau.core.tagging.stanza_model import StanzaModel
from satzbau.core.tagging.tagger import TaggedWord, Utterances
from satzbau.core.tagging.tagset import Tagset

_BATCH_SIZE = 2000


class StanzaTagger:
    """A `UniversalTagger`. `model` is a model directory, a `.pt` file, or None for the default."""

    tagset = Tagset("xpos", "the tags of stanza's training treebank")

    def __init__(self, language: str, model: Path | None) -> None:
        self._model = StanzaModel(language, model)
        self._pipelines: dict[bool, Any] = {}
        self.notes = self._model.notes

    @cached_property
    def identity(self) -> str:
        code = hash_files(list_dependency_files())
        return f"{self._model.language}-{self._model.compute_identity()}-{code}"

    def tag(self, utterances: Utterances, progress: Progress = ignore_progress) -> list[list[str]]:
        return [[w.tag for w in words] for words in self.analyse(utterances, progress, split=False)]

    def analyse(
        self, utterances: Utterances, progress: Progress = ignore_progress, *, split: bool = True
    ) -> list[list[TaggedWord]]:
        """Without `split`, neither stanza's tokeniser nor its parser runs."""
        with_tokeniser = split and self._model.has_processor("tokenize")
        analysed: list[list[TaggedWord]] = [[] for _ in utterances]
        # stanza raises on an empty sentence. Sorting by length reduces padding.
        order = sorted((i for i, u in enumerate(utterances) if u), key=lambda i: len(utterances[i]))
        if order and split not in self._pipelines:
            with_parser = split and self._model.has_processor("depparse")
            self._pipelines[split] = self._model.load_pipeline(
                with_parser=with_parser, with_tokeniser=with_tokeniser
            )
        for start in range(0, len(order), _BATCH_SIZE):
            progress("Tagging", start, len(order))
            batch = order[start : start + _BATCH_SIZE]
            tokens = [["".join(word.split()) or "_" for word in utterances[i]] for i in batch]
            if with_tokeniser:
                documents = self._pipelines[split].bulk_process(list(map(" ".join, tokens)))
                groups = [document.sentences for document in documents]
            else:
                groups = [[sentence] for sentence in self._pipelines[split](tokens).sentences]
            for index, sentences in zip(batch, groups, strict=True):
                analysed[index] = [word for s in sentences for word in _iter_words(s)]
        return analysed


def _iter_words(sentence: Any) -> Iterator[TaggedWord]:
    for word in sentence.words:
        values = (word.xpos, word.upos, word.feats, word.deprel)
        xpos, upos, features, relation = ("" if v in (None, "_", "<UNK>") else v for v in values)
        offset = word.head - word.id if word.head else 0
        yield TaggedWord(word.text, xpos, upos or "X", features, relation, offset)
