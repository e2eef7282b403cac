"""The classification of a word by its UPOS, features and relation, never by its position."""

from enum import IntEnum, auto
from typing import NamedTuple


class Function(IntEnum):
    """What a word is to its head, if the head is the predicate of a clause."""

    OTHER = auto()  # no part of the clause, such as a vocative or a coordinated clause
    ROOT = auto()
    SUBJECT = auto()
    EXPLETIVE = auto()
    OBJECT = auto()
    ADJUNCT = auto()
    AUXILIARY = auto()
    MARKER = auto()
    PREDICATE_PART = auto()  # shown with the predicate, such as a particle or a clitic


class Form(IntEnum):
    """The finiteness that a word's own features state."""

    NONVERBAL = auto()
    NONFINITE = auto()
    PARTICIPLE = auto()
    UNSPECIFIED = auto()
    FINITE = auto()


class Word(NamedTuple):
    function: Function
    form: Form
    is_open_complement: bool
    head_offset: int


_FUNCTIONS = {
    "root": Function.ROOT,
    "nsubj": Function.SUBJECT,
    "expl": Function.EXPLETIVE,
    "mark": Function.MARKER,
    **dict.fromkeys(("obj", "dobj", "iobj"), Function.OBJECT),
    **dict.fromkeys(("obl", "advmod", "advcl", "ccomp", "xcomp", "csubj"), Function.ADJUNCT),
    **dict.fromkeys(("aux", "cop"), Function.AUXILIARY),
    **dict.fromkeys(
        (
            "acl",
            "amod",
            "case",
            "clf",
            "compound",
            "det",
            "fixed",
            "flat",
            "goeswith",
            "nmod",
            "nummod",
        ),
        Function.PREDICATE_PART,
    ),
}
# The features with which treebanks mark an unstressed pronoun that attaches to the verb.
_CLITIC_FEATURES = frozenset(
    {"Clitic=Yes", "Emph=No", "PrepCase=Npr", "Strength=Weak", "Variant=Short"}
)
_NONSUBJECT_FEATURES = frozenset({"Reflex=Yes", "Case=Acc", "Case=Dat", "Case=Gen", "Clitic=Yes"})
_FINITE_FORMS = frozenset({"Fin", "Cop"})


def classify_word(analysis: str) -> Word:
    """Classify a value of `ReadResult.analysis`."""
    upos, feature_text, relation, head_offset = (analysis or "\t\t\t0").split("\t")
    features = frozenset(feature_text.split("|"))
    name, _, subtype = relation.lower().partition(":")
    function = _get_function(upos.upper(), features, name, subtype)
    return Word(
        function, _get_form(upos.upper(), features, function), name == "xcomp", int(head_offset)
    )


def _get_function(upos: str, features: frozenset[str], name: str, subtype: str) -> Function:
    match function := _FUNCTIONS.get(name, Function.OTHER):
        case Function.SUBJECT if subtype == "outer":
            return Function.ADJUNCT
        case Function.EXPLETIVE if subtype not in ("", "subj") or features & _NONSUBJECT_FEATURES:
            return Function.PREDICATE_PART
        case Function.OBJECT if upos == "PRON" and features & _CLITIC_FEATURES:
            return Function.PREDICATE_PART
        case Function.ADJUNCT | Function.MARKER if upos in ("INTJ", "CCONJ", "PUNCT"):
            return Function.OTHER
        case _:
            return function


def _get_form(upos: str, features: frozenset[str], function: Function) -> Form:
    if upos not in ("VERB", "AUX") and function != Function.AUXILIARY:
        return Form.NONVERBAL
    values = dict(feature.partition("=")[::2] for feature in features)
    if verb_form := values.get("VerbForm"):
        if _FINITE_FORMS.intersection(verb_form.split(",")):
            return Form.FINITE
        return Form.PARTICIPLE if verb_form == "Part" else Form.NONFINITE
    return Form.FINITE if values.keys() & {"Mood", "Tense", "Person"} else Form.UNSPECIFIED
