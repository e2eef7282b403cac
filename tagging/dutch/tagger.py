"""The Dutch tagger: HanTa's model, whose tags are those of the Corpus Gesproken Nederlands."""

from collections.abc import Sequence
from functools import cache

from satzbau.core.tagging.hanta_tagger import HantaTagger
from satzbau.core.tagging.tagger import TaggedWord
from satzbau.core.tagging.tagset import Tagset

_UPOS = {"ADJ": "ADJ", "BW": "ADV", "LET": "PUNCT", "LID": "DET", "N": "NOUN", "TSW": "INTJ"}
_UPOS |= {"TW": "NUM", "VG": "CCONJ", "VNW": "PRON", "VZ": "ADP", "WW": "VERB"}
# A property that changes the UPOS of a word class. The first match applies.
_SUBCLASSES = (
    ("N", "eigen", "PROPN"),
    ("TW", "rang", "ADJ"),
    ("VG", "onder", "SCONJ"),
    ("VNW", "bez", "PRON"),
    ("VNW", "adv-pron", "ADV"),
    ("VNW", "grad", "ADJ"),
    ("VNW", "prenom", "DET"),
    ("SPEC", "symb", "SYM"),
)
_FEATURES = {
    "pv": "VerbForm=Fin",
    "inf": "VerbForm=Inf",
    "vd": "VerbForm=Part",
    "od": "VerbForm=Part",
    "bep": "PronType=Art",
    "aanw": "PronType=Dem",
    "betr": "PronType=Rel",
    "bez": "Poss=Yes|PronType=Prs",
    "onbep": "PronType=Ind",
    "pers": "PronType=Prs",
    "pr": "PronType=Prs",
    "refl": "PronType=Prs|Reflex=Yes",
    "vb": "PronType=Int",
}
_COPULAS = frozenset(
    "ben bent is zijn was waren geweest wees".split()  # noqa: SIM905
)
_MODALS = frozenset(
    (  # noqa: SIM905
        "kan kun kunt kunnen kon konden moet moeten moest moesten mag mogen mocht mochten zal "
        "zul zult zullen zou zouden"
    ).split()
)
_PARTICIPLE_AUXILIARIES = frozenset(
    "heb hebt heeft hebben had hadden word wordt worden werd werden".split()  # noqa: SIM905
)
_FULL_FORMS = {"'t": "het", "'n": "een", "'k": "ik", "'m": "hem", "m'n": "mijn", "z'n": "zijn"}
_INTERJECTIONS = frozenset(
    "ach ah au eh hallo hè hé hm hoi ja nee o oei oh oké uh".split()  # noqa: SIM905
)


class DutchTagger(HantaTagger):
    model_name = "dutch"
    tagset = Tagset("xpos", "CGN tags")

    def normalise_word(self, word: str) -> str:
        word = super().normalise_word(word)
        return _FULL_FORMS.get(word, word)

    def get_fixed_tags(self, word: str) -> Sequence[str]:
        return ("TSW()",) if word in _INTERJECTIONS else ()

    def convert_tags(self, words: Sequence[str], tags: Sequence[str]) -> list[TaggedWord]:
        has_participle = any(tag.startswith("WW(vd,vrij") for tag in tags)
        converted = []
        for word, tag in zip(words, tags, strict=True):
            upos, features = _convert_tag(tag)
            lower = word.lower()
            is_auxiliary = lower in _COPULAS or lower in _MODALS
            is_auxiliary |= has_participle and lower in _PARTICIPLE_AUXILIARIES
            if upos == "VERB" and is_auxiliary:
                upos = "AUX"
            elif upos == "X" and word[:1].isupper():
                upos = "PROPN"
            converted.append(TaggedWord(word, tag, upos, features))
        return converted


@cache
def _convert_tag(tag: str) -> tuple[str, str]:
    """Return the UPOS and the features of a tag such as `WW(pv,tgw,ev)`."""
    word_class, _, rest = tag.partition("(")
    properties = rest.removesuffix(")").split(",")
    matches = (upos for name, key, upos in _SUBCLASSES if name == word_class and key in properties)
    features = "PronType=Art" if word_class == "LID" else _FEATURES.get(properties[0], "")
    return next(matches, _UPOS.get(word_class, "X")), features
