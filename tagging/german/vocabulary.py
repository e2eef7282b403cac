"""The words that the German tagger knows."""

from functools import cache

from satzbau.core.tagging.german import data_files, hanta, inflection

# HanTa's training text quotes other languages, whose words have these tags.
_NON_GERMAN_TAGS = ("FM", "NE", "XY")


def is_german_word(word: str) -> bool:
    """Return whether the case-folded `word` is listed, or is an inflected form of a known stem."""
    word = word.removesuffix("'s")
    return word in _load_vocabulary() or any(inflection.analyse_inflection(word))


@cache
def _load_vocabulary() -> frozenset[str]:
    """Return the case-folded closed-class words and the frequent words of HanTa's model."""
    model = hanta.load_model()
    excluded = {model.tag2int[tag] for tag in _NON_GERMAN_TAGS}
    frequent = (
        word.casefold()
        for word, readings in model.cache.items()
        if readings and readings[0][0] not in excluded
    )
    return frozenset((*frequent, *data_files.read_closed_class_words()))
