"""Universal Dependencies equivalents of the classic %mor and %gra tiers, which CLAN writes."""

from satzbau.core.corpora.mor.ud_style import Features

# A category that is not listed is looked up again without its last subcategory.
_CATEGORIES = {
    "adj": "ADJ",
    "adv": "ADV",
    "adv:int": "ADV",
    "adv:wh": "ADV PronType=Int",
    "art": "DET PronType=Art",
    "aux": "AUX",
    "co": "INTJ",
    "conj": "SCONJ",
    "conj:coo": "CCONJ",
    "coord": "CCONJ",
    "cop": "AUX",
    "det": "DET PronType=Art",
    "det:dem": "DET PronType=Dem",
    "det:int": "DET PronType=Int",
    "det:num": "NUM",
    "det:poss": "DET PronType=Prs Poss=Yes",
    "det:wh": "DET PronType=Int",
    "inf": "PART PartType=Inf",
    "int": "INTJ",
    "mod": "AUX VerbType=Mod",
    "n": "NOUN",
    "n:prop": "PROPN",
    "neg": "PART Polarity=Neg",
    "num": "NUM",
    "on": "INTJ",
    "part": "VERB VerbForm=Part",
    "poss": "PART Poss=Yes",
    "post": "ADV",
    "prep": "ADP",
    "pro": "PRON PronType=Prs",
    "pro:dem": "PRON PronType=Dem",
    "pro:exist": "PRON",
    "pro:indef": "PRON PronType=Ind",
    "pro:int": "PRON PronType=Int",
    "pro:obj": "PRON PronType=Prs Case=Acc",
    "pro:poss": "PRON PronType=Prs Poss=Yes",
    "pro:poss:det": "DET PronType=Prs Poss=Yes",
    "pro:refl": "PRON PronType=Prs Reflex=Yes",
    "pro:rel": "PRON PronType=Rel",
    "pro:sub": "PRON PronType=Prs Case=Nom",
    "pro:wh": "PRON PronType=Int",
    "ptl": "PART",
    "qn": "DET PronType=Ind",
    "rel": "PRON PronType=Rel",
    "v": "VERB",
    "v:aux": "AUX",
    "v:cop": "AUX",
    "v:mod": "AUX VerbType=Mod",
}
_SUFFIXES = {
    **{case.upper(): f"Case={case}" for case in ("Nom", "Acc", "Dat", "Gen")},
    **dict.fromkeys(("M", "MASC"), "Gender=Masc"),
    **dict.fromkeys(("F", "FEM"), "Gender=Fem"),
    **dict.fromkeys(("N", "NEUT"), "Gender=Neut"),
    "SG": "Number=Sing",
    "PL": "Number=Plur",
}
_VERB_SUFFIXES = {
    **{
        f"{persons}{letter}": f"VerbForm=Fin Person={','.join(persons)} Number={number}"
        for persons in ("1", "2", "3", "12", "13")
        for letter, number in (("S", "Sing"), ("P", "Plur"))
    },
    **dict.fromkeys(("PRESP", "PROG", "PASTP", "PERF", "PP", "PPART"), "VerbForm=Part"),
    "PRES": "VerbForm=Fin Tense=Pres",
    "PAST": "VerbForm=Fin Tense=Past",
    "FUT": "VerbForm=Fin Tense=Fut",
    "COND": "VerbForm=Fin Mood=Cnd",
    "IMP": "VerbForm=Fin Mood=Imp",
    "INF": "VerbForm=Inf",
}
# A copula heads its clause in this style, so its predicate is a complement.
_RELATIONS = {
    "acl": "xmod",
    "acl:relcl": "cmod",
    "advcl": "cjct xjct",
    "advmod": "jct neg",
    "amod": "mod postmod",
    "appos": "app",
    "aux": "aux",
    "ccomp": "comp cobj cpred",
    "compound:prt": "ptl",
    "conj": "conj coord enum",
    "csubj": "csubj xsubj",
    "det": "det quant pq",
    "discourse": "com beg end",
    "expl": "esubj",
    "flat": "name date",
    "iobj": "obj2 iobj",
    "mark": "cpzr link inf",
    "nmod": "pobj njct poss",
    "nsubj": "subj",
    "obj": "obj",
    "obl": "loc",
    "parataxis": "tag",
    "punct": "punct lp begp endp",
    "root": "root incroot",
    "vocative": "voc",
    "xcomp": "xcomp pred xpred srl",
}
_UD_RELATIONS = {name: ud for ud, names in _RELATIONS.items() for name in names.split()}


def read_category(category: str, suffixes: list[str]) -> tuple[str, Features]:
    """Return the UPOS and the features of an item. An unknown `category` is X."""
    while category and category not in _CATEGORIES:
        category = category.rpartition(":")[0]
    upos, *features = _CATEGORIES.get(category, "X").split()
    inventory = _SUFFIXES | _VERB_SUFFIXES if upos in ("VERB", "AUX") else _SUFFIXES
    stated = " ".join(inventory.get(suffix.upper(), "") for suffix in suffixes).split()
    return upos, dict(feature.split("=") for feature in (*stated, *features))


def convert_relation(relation: str) -> str:
    """Return the UD relation. In AUX-ROOT, an AUX has the role ROOT of its elided head."""
    return _UD_RELATIONS.get(relation.lower().rpartition("-")[2], "dep")
