"""The limit on the length of an utterance."""

from satzbau.core import InputError
from satzbau.core.arrays import Ints
from satzbau.core.corpora.corpus import Corpus
from satzbau.core.limits import MAX_STRING_LENGTH


def check_utterance_lengths(corpus: Corpus, lengths: Ints) -> None:
    """Raise `limit-exceeded` if one of `lengths`, of shape (utterance_count,), is too large."""
    for utterance in (lengths > MAX_STRING_LENGTH).nonzero()[0][:1]:
        raise InputError(
            f"this utterance has {lengths[utterance]:,} words, "
            f"and the limit is {MAX_STRING_LENGTH}",
            "Put each utterance on its own line.",
            code="limit-exceeded",
            path=corpus.file[utterance] or None,
            line=int(corpus.line[utterance]) if corpus.file[utterance] else None,
            text=corpus.text[utterance],
        )
