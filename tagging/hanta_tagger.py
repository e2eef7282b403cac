"""A batched tagger over any of HanTa's models, with HanTa's own parameters."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, cached_property
from importlib.util import find_spec
from itertools import batched, groupby
from pathlib import Path
from typing import Any

import numpy as np
lazy from HanTa.HanoverTagger import HanoverTagger

from satzbau.core import InputError, Progress, ignore_progress
from satzbau.core.tagging.fingerprint import hash_files, list_dependency_files
from satzbau.core.tagging.morphology import Morphology
from satzbau.core.tagging.tagger import TaggedWord, Utterances
from satzbau.core.tagging.tokens import Array, Tokens
from satzbau.core.tagging.viterbi import Decoder

_EMPTY, _START, _END = range(3)  # HanTa's reserved tag ids
_LOG_CUTOFF = 5  # HanTa ignores an unseen word's tags that trail its best tag by more
_LOG_UNSEEN_TRIGRAM = -30
_MAX_WORD_LENGTH, _WORD_BATCH_SIZE, _UTTERANCE_BATCH_SIZE = 30, 256, 4000
_INITIAL = "\0"  # marks an utterance's first word, whose capital is no evidence
_TERMINATORS = (".", "?", "!")


def get_model_path(name: str) -> Path:
    """Return an absolute path: HanTa would unpickle a bare name from the working directory."""
    spec = find_spec("HanTa")
    if spec is None or spec.origin is None:
        cause = "the tagger HanTa is not installed"
        raise InputError(cause, "Run: pip install HanTa", code="missing-dependency")
    return Path(spec.origin).resolve().with_name(f"morphmodel_{name}.pgz")


@cache
def load_model(name: str) -> Any:
    return HanoverTagger(str(get_model_path(name)))


def hash_model(name: str) -> str:
    """Hash HanTa's model `name`, HanTa's code, and the code and data that use them."""
    path = get_model_path(name)
    return hash_files([*list_dependency_files(), *sorted(path.parent.glob("*.py")), path])


class HantaTagger(ABC):
    """A `UniversalTagger`. A subclass names the model, and converts its tags."""

    model_name: str
    notes = ()

    @abstractmethod
    def convert_tags(self, words: Sequence[str], tags: Sequence[str]) -> list[TaggedWord]:
        """Convert HanTa's `tags` for the `words` of one utterance."""

    def split_word(self, word: str) -> Sequence[str]:
        """Split the clitics off `word`."""
        return (word,)

    def normalise_word(self, word: str) -> str:
        """Return `word` in the spelling of the model's training data."""
        return word.replace("’", "'")

    def get_fixed_tags(self, word: str) -> Sequence[str]:
        """Return the only tags of HanTa that the lower-case `word` can have, if they are known."""
        return ()

    @cached_property
    def identity(self) -> str:
        return f"hanta-{self.model_name}-{hash_model(self.model_name)}"

    def tag(self, utterances: Utterances, progress: Progress = ignore_progress) -> list[list[str]]:
        return [[w.tag for w in words] for words in self.analyse(utterances, progress, split=False)]

    def analyse(
        self, utterances: Utterances, progress: Progress = ignore_progress, *, split: bool = True
    ) -> list[list[TaggedWord]]:
        if split:
            split_word = cache(self.split_word)
            utterances = [[part for w in words for part in split_word(w)] for words in utterances]
        tags = self.decode(utterances, progress)
        return [self.convert_tags(*pair) for pair in zip(utterances, tags, strict=True)]

    def decode(self, utterances: Utterances, progress: Progress) -> list[list[str]]:
        """Return HanTa's own tags for `utterances`."""
        # The model has seen few sentences without a final punctuation mark.
        tokens = Tokens.from_utterances(
            [
                [_INITIAL + words[0], *words[1:], *(() if words[-1] in _TERMINATORS else ".")]
                if words
                else []
                for words in utterances
            ]
        )
        decoder = Decoder(self._compute_log_emission(tokens.vocabulary), self._log_transition)
        tag_ids = np.zeros(len(tokens.word_ids), np.intp)
        order = np.argsort(-tokens.lengths, kind="stable")
        for start in range(0, len(order), _UTTERANCE_BATCH_SIZE):
            progress("Tagging", start, len(order))
            rows = order[start : start + _UTTERANCE_BATCH_SIZE]
            decoder.decode(tokens.word_ids, tokens.starts[rows], tokens.lengths[rows], tag_ids)
        names = [*map(self._model.int2tag.get, self._model.LP_wtag), ""]
        tags = np.array(names, object)[tag_ids].tolist()
        starts = tokens.starts.tolist()
        return [tags[i : i + len(words)] for i, words in zip(starts, utterances, strict=True)]

    def compute_emissions(self, words: Sequence[str]) -> list[dict[str, float]]:
        """Return log P(word | tag) for each of `words`, by HanTa's tag."""
        names = list(map(self._model.int2tag.get, self._model.LP_wtag))
        table = self._compute_log_emission(["", *words])[1:, :-1]
        return [dict(zip(names, row, strict=True)) for row in table.tolist()]

    @property
    def _model(self) -> Any:
        return load_model(self.model_name)

    @cached_property
    def _morphology(self) -> Morphology:
        return Morphology(self._model)

    @cached_property
    def _log_transition(self) -> Array:
        """log P(c | a, b), shape (tags + 1,) * 3. The last index is both start and end."""
        size = len(self._model.LP_wtag)
        indices = np.full(max(self._model.int2tag) + 1, size)
        indices[list(self._model.LP_wtag)] = range(size)
        table = np.full((size + 1,) * 3, _LOG_UNSEEN_TRIGRAM, np.float32)
        for (first, second), followers in self._model.LP_trans_word.items():
            if _END not in (first, second) and second != _EMPTY:
                third = indices[np.fromiter(followers, np.intp, len(followers))]
                table[indices[first], indices[second], third] = list(followers.values())
        table[:size, size, size] = 0
        return np.maximum(table, _LOG_UNSEEN_TRIGRAM)

    def _compute_log_emission(self, vocabulary: Sequence[str]) -> Array:
        """Return log P(word | tag), shape (vocabulary, tags + 1). Word 0 is the padding."""
        model = self._model
        indices = {tag: index for index, tag in enumerate(model.LP_wtag)}
        words = [self.normalise_word(word.removeprefix(_INITIAL).lower()) for word in vocabulary]
        log_prior = np.array(list(model.LP_wtag.values()))
        log_joint = np.full((len(words), len(indices)), -np.inf)
        unseen = []
        for row, word in enumerate(words[1:], 1):
            known = {indices[t]: score for t, score in model.cache.get(word, ()) if t in indices}
            if fixed := [indices[model.tag2int[tag]] for tag in self.get_fixed_tags(word)]:
                known = {index: log_prior[index] for index in fixed}
            log_joint[row, list(known)] = list(known.values())
            if not known:
                unseen.append(row)
        keys = {row: words[row][-_MAX_WORD_LENGTH:] or "_" for row in unseen}
        unseen.sort(key=lambda row: len(keys[row]))
        for _, group in groupby(unseen, lambda row: len(keys[row])):
            for rows in batched(group, _WORD_BATCH_SIZE, strict=False):
                log_joint[list(rows)] = self._morphology.compute_log_joint([keys[r] for r in rows])

        log_case = np.array([[model.LP_case_t[t][upper] for t in indices] for upper in (0, 1)])
        is_upper = np.array([word[:1].isupper() for word in vocabulary], np.intp)
        is_initial = np.array([word[:1] == _INITIAL for word in vocabulary])
        case_scores = np.where(is_initial[:, None], 0, np.maximum(log_case[is_upper], -20))
        scores = log_joint + case_scores - log_prior
        guessed = scores[unseen]
        guessed[guessed < guessed.max(axis=1, keepdims=True) - _LOG_CUTOFF] = -np.inf
        guessed[~np.isfinite(guessed).any(axis=1), log_prior.argmax()] = 0
        scores[unseen] = guessed
        boundary = np.full((len(words), 1), -np.inf)
        boundary[0] = 0
        return np.hstack([scores, boundary])
