"""stanza's German tagger, with its output converted to STTS."""

from itertools import accumulate
from pathlib import Path

from satzbau.core import InputError, Progress
from satzbau.core.tagging.german.stts import normalise_stts
from satzbau.core.tagging.stanza_tagger import StanzaTagger
from satzbau.core.tagging.tagger import TaggedWord, Utterances

# The treebanks that stanza's German models learned from write these as two words.
_CONTRACTIONS = (
    {"am": "an dem", "ans": "an das", "im": "in dem", "ins": "in das"}
    | {"vom": "von dem", "zur": "zu der"}
    | {f"{p}m": f"{p} dem" for p in ("bei", "hinter", "über", "unter", "vor", "zu")}
    | {f"{p}s": f"{p} das" for p in ("auf", "durch", "für", "hinter", "über", "um", "unter", "vor")}
)


class Stanza:
    """A stanza tagger. `model` is a model directory, a `.pt` file, or None for the default."""

    def __init__(self, model: Path | None) -> None:
        self._model = model
        self.tagger = StanzaTagger("deu", model)

    def tag(self, utterances: Utterances, progress: Progress) -> list[list[str]]:
        """Return stanza's tags for each utterance, converted to STTS."""
        parts = [[_split_contraction(word) for word in words] for words in utterances]
        expanded = [[part for word in words for part in word] for words in parts]
        analysed = self.tagger.analyse(expanded, progress, split=False)
        pairs = zip(parts, analysed, strict=True)
        return [_merge_tags(words, list(map(self._convert_tag, row))) for words, row in pairs]

    def _convert_tag(self, word: TaggedWord) -> str:
        tag = normalise_stts(word.tag, word.form)
        if tag is None and self._model and word.tag:
            cause = f"this model predicts the tag {word.tag}, which is not STTS"
            remedy = "Use a model that was trained on German with STTS in the XPOS column."
            raise InputError(cause, remedy, code="invalid-model", path=self._model)
        return tag or "XY"


def _split_contraction(word: str) -> list[str]:
    return _CONTRACTIONS.get(word.lower(), "".join(word.split()) or "_").split()


def _merge_tags(words: list[list[str]], tags: list[str]) -> list[str]:
    """Convert one tag per contraction part to one tag per word."""
    starts = list(accumulate(map(len, words), initial=0))
    merged = [tags[start] for start in starts[:-1]]
    for index, parts in enumerate(words):
        if len(parts) > 1:
            superlative = parts == ["an", "dem"] and tags[starts[index + 1] :][:1] == ["ADJD"]
            merged[index] = "PTKA" if superlative else "APPRART"
    return merged
