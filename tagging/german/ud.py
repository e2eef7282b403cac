"""Deriving STTS tags from a Universal Dependencies analysis, in any language.

The rules use UPOS, features and relations, but no word list and no word position. Evaluating a
grammar of word order on these tags is therefore not circular.
"""

from dataclasses import dataclass

import numpy as np

from satzbau.core.arrays import Ints, Mask, encode_rows
from satzbau.core.corpora import Column

_UPOS_TO_STTS = {
    "NOUN": "NN",
    "PROPN": "NE",
    "NUM": "CARD",
    "ADP+DET": "APPRART",
    "PUNCT": "$,",
    "": "",
}
_VERB_FORM_SUFFIXES = {"Fin": "FIN", "Part": "PP", "Sup": "PP"}
_CLAUSES = frozenset({"root", "acl", "advcl", "ccomp", "csubj", "parataxis"})
_VERB_PARTICLE = "compound:prt"
_POINTER_JUMPS = 5  # follows chains of 32 relations, and terminates on a cyclic tree


@dataclass(frozen=True)
class _Word:
    upos: str
    features: frozenset[str]  # Name=Value, with one entry for each value of Name=One,Other
    relation: str  # a conjunct has that of the first conjunct; "" where the source has none
    has_auxiliary: bool = False
    head_is_finite: bool = False
    head_is_infinitive: bool = False
    marks_infinitive_clause: bool = False
    needs_second_marker: bool = False
    in_relative_clause: bool = False

    @classmethod
    def parse(cls, analysis: str, relation: str = "", *context: bool) -> _Word:
        upos, features, *_ = f"{analysis}\t".split("\t")
        pairs = [feature.partition("=") for feature in features.split("|")]
        assignments = {f"{name}={v}" for name, _, values in pairs for v in values.split(",")}
        return cls(upos.upper(), frozenset(assignments), relation, *context)

    def has_any(self, *features: str) -> bool:
        return not self.features.isdisjoint(features)

    def get_values(self, name: str) -> set[str]:
        return {f.partition("=")[2] for f in self.features if f.startswith(f"{name}=")}

    @property
    def function(self) -> str:
        return self.relation.partition(":")[0]


def derive_stts_tags(analysis: Column, forms: Column) -> Column:
    """Return an STTS tag for each token of `analysis` and `forms`, or "" if it has no analysis."""
    relation, context = _compute_tree_context(analysis, forms)
    flags = sum(flag.astype(np.uint64) << np.uint64(bit) for bit, flag in enumerate(context))
    keys = [analysis.codes, relation.codes, np.asarray(flags)]
    codes, indices = encode_rows([key.astype(np.uint64) for key in keys])
    words = (_Word.parse(analysis[i], relation[i], *(flag[i] for flag in context)) for i in indices)
    return Column.from_strings(map(_tag_word, words)).take(codes)


def _find_ancestors(head: Ints, skip: Mask) -> Ints:
    """Return, for each word, the first word on its path to the root for which `skip` is false."""
    ancestors = np.where(skip, head, np.arange(len(head)))
    for _ in range(_POINTER_JUMPS):
        ancestors = ancestors[ancestors]
    return ancestors


def _compute_tree_context(analysis: Column, words: Column) -> tuple[Column, list[Mask]]:
    """Return each word's relation, and one mask per boolean field of `_Word`, in field order."""
    size = len(analysis)
    rows = [(value or "\t\t\t0").split("\t") for value in analysis.values]
    distance = np.array([int(row[3]) for row in rows], np.intp)[analysis.codes]
    head, has_head = np.arange(size) + distance, distance != 0
    relations = Column.from_strings(row[2].lower() for row in rows).take(analysis.codes)
    function = relations.map(lambda relation: relation.partition(":")[0])
    form = analysis.map(lambda value: _get_verb_suffix(_Word.parse(value)))

    def count_dependents(mask: Mask) -> Ints:
        return np.bincount(head[mask & has_head], minlength=size)

    is_auxiliary = function.mask(("aux", "cop").__contains__)
    is_finite = form.mask(("FIN", "IMP").__contains__)
    is_infinitive = form.mask("INF".__eq__)
    has_tensed_auxiliary = count_dependents(is_auxiliary & form.mask(("FIN", "").__contains__)) > 0
    has_infinitive = is_infinitive | (count_dependents(is_auxiliary & is_infinitive) > 0)
    is_untensed = has_infinitive & ~is_finite & ~has_tensed_auxiliary

    marks_infinitive = function.mask("mark".__eq__) & has_head & is_untensed[head]
    clause = _find_ancestors(head, ~function.mask(_CLAUSES.__contains__))
    return relations.take(_find_ancestors(head, function.mask("conj".__eq__))), [
        count_dependents(is_auxiliary) > 0,
        has_head & is_finite[head],
        has_head & is_infinitive[head],
        marks_infinitive,
        _find_secondary_markers(words, head, marks_infinitive),
        relations.mask(lambda name: name == "acl" or name.endswith(":relcl"))[clause],
    ]


def _find_secondary_markers(words: Column, head: Ints, marks_infinitive: Mask) -> Mask:
    """Mask words that often mark an infinitive beside a more frequent marker: um with zu."""
    word_ids = words.map(str.lower).codes
    uses = np.bincount(word_ids, marks_infinitive)
    max_uses = np.zeros(len(head))
    np.maximum.at(max_uses, head[marks_infinitive], uses[word_ids[marks_infinitive]])
    uses_as_second = np.bincount(word_ids, marks_infinitive & (uses[word_ids] < max_uses[head]))
    return (uses_as_second > uses / 4)[word_ids]


def _tag_word(word: _Word) -> str:
    if word.has_any("Hyph=Yes"):
        return "TRUNC"
    if word.relation == _VERB_PARTICLE and word.upos != "ADP+DET":
        return "PTKVZ"
    match word.upos:
        case "VERB" | "AUX":
            return _tag_verb(word)
        case "PRON" | "DET":
            return _tag_pronoun(word)
        case "ADJ":
            return _tag_adjective(word)
        case "ADV":
            return _tag_adverb(word)
        case "PART":
            return _tag_particle(word)
        case "ADP" | "SCONJ" | "CCONJ" | "CONJ":
            return _tag_connective(word)
        case "INTJ":
            is_answer = word.get_values("Polarity") or word.has_any("PartType=Res")
            return "PTKANT" if is_answer else "ITJ"
        case _:
            return _UPOS_TO_STTS.get(word.upos, "FM" if word.has_any("Foreign=Yes") else "XY")


def _get_verb_suffix(word: _Word) -> str:
    """Return FIN, IMP, PP, or INF for other non-finite forms; "" if no feature specifies it."""
    if word.upos not in ("VERB", "AUX"):
        return ""
    if word.has_any("Mood=Imp"):
        return "IMP"
    if forms := word.get_values("VerbForm"):
        return _VERB_FORM_SUFFIXES.get(min(forms), "INF")
    return "FIN" if word.get_values("Mood") or word.get_values("Person") else ""


def _tag_verb(word: _Word) -> str:
    suffix = _get_verb_suffix(word)
    if word.upos == "AUX" and not suffix:
        # Some treebanks count particles of negation, question or aspect among the auxiliaries.
        if word.has_any("Polarity=Neg"):
            return "PTKNEG"
        if word.has_any("PronType=Int") or word.head_is_finite:
            return "ADV"
    if word.function == "amod":
        return "ADJA"
    suffix = suffix or ("INF" if word.has_auxiliary or word.function == "xcomp" else "FIN")
    # Few treebanks mark modals. They are the auxiliaries that go with an infinitive.
    is_modal = word.has_any("VerbType=Mod") or (word.relation == "aux" and word.head_is_infinitive)
    if is_modal and suffix != "IMP":
        return f"VM{suffix}"
    return f"VA{suffix}" if word.upos == "AUX" else f"VV{suffix}"


def _tag_pronoun(word: _Word) -> str:
    types = word.get_values("PronType")
    is_possessive = word.has_any("Poss=Yes") or word.relation.endswith(":poss")
    if word.relation:
        is_attributive = word.function in ("det", "amod", "nummod") or word.relation == "nmod:poss"
        is_attributive |= is_possessive and word.function == "nmod"
    else:
        is_attributive = word.upos == "DET" or is_possessive

    def choose_tag(attributive: str, substituting: str) -> str:
        return attributive if is_attributive else substituting

    if types == {"Rel"} or ("Rel" in types and word.in_relative_clause):
        return choose_tag("PRELAT", "PRELS")
    if types & {"Int", "Exc"}:
        return choose_tag("PWAT", "PWS")
    if is_possessive and types <= {"Prs"}:
        return choose_tag("PPOSAT", "PPOSS")
    if "Dem" in types:
        return choose_tag("PDAT", "PDS")
    if word.has_any("Reflex=Yes", "PronType=Rcp"):
        return "PRF"
    if "Prs" in types:
        return choose_tag("PPOSAT", "PPER")
    if types - {"Art"}:
        return choose_tag("PIAT", "PIS")
    if word.upos == "PRON":
        return choose_tag("PIAT", "PPER")
    if types or word.get_values("Definite"):
        return choose_tag("ART", "PIS" if word.has_any("Definite=Ind") else "PDS")
    return choose_tag("PIAT", "PIS")


def _tag_adjective(word: _Word) -> str:
    if not word.relation:
        return "ADJA" if word.get_values("Case") else "ADJD"
    return "ADJA" if word.function in ("amod", "det", "nummod") else "ADJD"


def _tag_adverb(word: _Word) -> str:
    if word.has_any("PronType=Int", "PronType=Rel"):
        return "PWAV"
    if word.has_any("Polarity=Neg"):
        return "PTKNEG"
    return "KON" if word.function == "cc" else "ADV"


def _tag_particle(word: _Word) -> str:
    is_polar_discourse = word.function == "discourse" and word.get_values("Polarity")
    if word.has_any("PartType=Res") or is_polar_discourse:
        return "PTKANT"
    if word.has_any("PartType=Vbp"):
        return "PTKVZ"
    if word.has_any("PartType=Inf") or (word.function == "mark" and not word.head_is_finite):
        return "PTKZU"
    if word.has_any("Polarity=Neg"):
        return "PTKNEG"
    return {"mark": "KOUS", "case": "APPR", "cc": "KON"}.get(word.function, "ADV")


def _tag_connective(word: _Word) -> str:
    """Tag an adposition or a conjunction; treebanks divide these classes differently."""
    if word.has_any("ConjType=Comp") or (word.upos == "SCONJ" and word.function == "case"):
        return "KOKOM"
    if word.function == "cc":
        return "KON"
    if word.upos in ("CCONJ", "CONJ"):
        return {"advmod": "ADV", "case": "APPR"}.get(word.function, "KON")
    if word.marks_infinitive_clause:
        return "PTKZU" if word.upos == "ADP" and not word.needs_second_marker else "KOUI"
    if word.upos == "SCONJ" or word.function == "mark":
        return "KOUS"
    if word.has_any("AdpType=Post"):
        return "APPO"
    return "APZR" if word.has_any("AdpType=Circ") else "APPR"
