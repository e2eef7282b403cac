"""The Stuttgart-Tübingen tagset (STTS), and the mapping from its variants."""

import re

from satzbau.core.tagging.tagset import Tagset

STTS: tuple[str, ...] = (
    *("ADJA", "ADJD", "ADV", "APPR", "APPRART", "APPO", "APZR", "ART", "CARD", "FM", "ITJ"),
    *("KOUI", "KOUS", "KON", "KOKOM", "NN", "NE", "PDS", "PDAT", "PIS", "PIAT", "PIDAT", "PPER"),
    *("PPOSS", "PPOSAT", "PRELS", "PRELAT", "PRF", "PWS", "PWAT", "PWAV", "PAV"),
    *("PTKZU", "PTKNEG", "PTKVZ", "PTKANT", "PTKA", "TRUNC"),
    *("VVFIN", "VVIMP", "VVINF", "VVIZU", "VVPP", "VAFIN", "VAIMP", "VAINF", "VAPP"),
    *("VMFIN", "VMINF", "VMPP", "XY", "$,", "$.", "$("),
)
FINITE_VERBS = frozenset({"VVFIN", "VAFIN", "VMFIN", "VVIMP", "VAIMP"})
PUNCTUATION = frozenset({"$,", "$.", "$("})

# A contraction (VVPPER) counts as its first part. PIDAT is one of the 54, but TIGER and the
# taggers trained on it lack it, so it is folded into PIAT to make all sources agree.
_VARIANTS = {
    "ADV": "PTKIFG PTKMA PTKMWL ADVART",
    "ADJA": "ORD",
    "ITJ": "NGIRR NGHES NGONO NGAKW AKW ONO SEQU",
    "KOUS": "KOUSPPER",
    "NE": "NNE ADR",
    "NN": "NNA NNI",
    "PAV": "PROAV PROP",
    "PIAT": "PIDAT",
    "PIS": "PIDS",
    "PPER": "PPERPPER",
    "PTKANT": "NGANT",
    "VAFIN": "VAPPER",
    "VMFIN": "VMPPER",
    "VVFIN": "VVPPER",
    "XY": "EMOASC EMOIMG EMO HST URL EML AB UI SPELL SGML",
    "$(": "$LRB $*LRB* $[",
    "$.": "$? $!",
}
_STANDARD = {tag: tag for tag in STTS} | {
    variant: tag for tag, variants in _VARIANTS.items() for variant in variants.split()
}
# STTS 2.0 and EmpiriST tag discourse markers by their use, STTS by the word's class.
_DISCOURSE_MARKERS = frozenset({"DM", "SEDM"})
_CLASS_OF_WORD = {
    **dict.fromkeys(("weil", "obwohl"), "KOUS"),
    **dict.fromkeys(("ja", "nein", "nee", "doch", "danke", "bitte"), "PTKANT"),
    "wobei": "PWAV",
}


def normalise_stts(tag: str, word: str = "") -> str | None:
    """Return the STTS equivalent of `tag`, or None if there is none.

    Args:
        tag: A tag of STTS, TIGER, TüBa, HanTa, STTS 2.0 or EmpiriST.
        word: The tagged word, which disambiguates a tag with several STTS equivalents.
    """
    name = re.sub(r"\((\w+)\)", r"\1", tag.strip().upper())
    if name in _DISCOURSE_MARKERS:
        return _CLASS_OF_WORD.get(word.lower(), "ADV")
    if name == "NGIRR" and _CLASS_OF_WORD.get(word.lower()) == "PTKANT":
        return "PTKANT"
    return _STANDARD.get(name)


TERMINATOR_TAGS = ("$.", "$?", "$!")
STTS_DESCRIPTIONS = {
    "ADJA": "adjective before a noun",
    "ADJD": "adjective as predicate or adverb",
    "ADV": "adverb or modal particle",
    "APPO": "postposition",
    "APPR": "preposition",
    "APPRART": "preposition fused with an article",
    "APZR": "second part of a circumposition",
    "ART": "article",
    "CARD": "number",
    "FM": "foreign word",
    "ITJ": "interjection",
    "KOKOM": "particle of comparison",
    "KON": "coordinating conjunction",
    "KOUI": "conjunction with a zu-infinitive",
    "KOUS": "subordinating conjunction",
    "NE": "name",
    "NN": "noun",
    "PAV": "pronominal adverb",
    "PDAT": "demonstrative before a noun",
    "PDS": "demonstrative pronoun",
    "PIAT": "indefinite before a noun",
    "PIDAT": "indefinite beside an article",
    "PIS": "indefinite pronoun",
    "PPER": "personal pronoun",
    "PPOSAT": "possessive before a noun",
    "PPOSS": "possessive pronoun",
    "PRELAT": "relative before a noun",
    "PRELS": "relative pronoun",
    "PRF": "reflexive pronoun",
    "PTKA": "particle with an adjective",
    "PTKANT": "answer particle",
    "PTKNEG": "negation",
    "PTKVZ": "separated verb particle",
    "PTKZU": "zu before an infinitive",
    "PWAT": "question word before a noun",
    "PWAV": "question adverb",
    "PWS": "question pronoun",
    "TRUNC": "first part of a cut compound",
    "VAFIN": "auxiliary, finite",
    "VAIMP": "auxiliary, imperative",
    "VAINF": "auxiliary, infinitive",
    "VAPP": "auxiliary, participle",
    "VMFIN": "modal, finite",
    "VMINF": "modal, infinitive",
    "VMPP": "modal, participle",
    "VVFIN": "full verb, finite",
    "VVIMP": "full verb, imperative",
    "VVINF": "full verb, infinitive",
    "VVIZU": "full verb, infinitive with zu",
    "VVPP": "full verb, participle",
    "XY": "non-word",
    "$(": "other punctuation",
    "$,": "comma",
    "$.": "end of a sentence",
}
# The tags of each Universal POS tag. A tag may be followed by the features that it implies.
_UNIVERSAL = {
    "ADJ": "ADJA ADJD",
    "ADP": "APPR APPO:AdpType=Post APZR:AdpType=Circ PTKVZ KOKOM:ConjType=Comp",
    "ADP+DET": "APPRART",
    "ADV": "ADV PAV:PronType=Dem PWAV:PronType=Int",
    "AUX": "VAFIN:VerbForm=Fin VAIMP:Mood=Imp|VerbForm=Fin VAINF:VerbForm=Inf VAPP:VerbForm=Part "
    "VMFIN:VerbForm=Fin|VerbType=Mod VMINF:VerbForm=Inf|VerbType=Mod "
    "VMPP:VerbForm=Part|VerbType=Mod",
    "CCONJ": "KON",
    "DET": "ART:PronType=Art PDAT:PronType=Dem PIAT:PronType=Ind PIDAT:PronType=Ind "
    "PPOSAT:Poss=Yes|PronType=Prs PRELAT:PronType=Rel PWAT:PronType=Int",
    "INTJ": "ITJ PTKANT:PartType=Res",
    "NOUN": "NN TRUNC:Hyph=Yes",
    "NUM": "CARD",
    "PART": "PTKA PTKNEG:Polarity=Neg PTKZU:PartType=Inf",
    "PRON": "PDS:PronType=Dem PIS:PronType=Ind PPER:PronType=Prs PPOSS:Poss=Yes|PronType=Prs "
    "PRELS:PronType=Rel PRF:PronType=Prs|Reflex=Yes PWS:PronType=Int",
    "PROPN": "NE",
    "PUNCT": "$, $. $(",
    "SCONJ": "KOUS KOUI",
    "VERB": "VVFIN:VerbForm=Fin VVIMP:Mood=Imp|VerbForm=Fin VVINF:VerbForm=Inf "
    "VVIZU:VerbForm=Inf VVPP:VerbForm=Part",
    "X": "FM:Foreign=Yes XY",
}
STTS_TAGSET = Tagset(
    "stts",
    "STTS tags",
    descriptions=STTS_DESCRIPTIONS,
    aliases={variant: tag for variant, tag in _STANDARD.items() if variant != tag},
    punctuation=PUNCTUATION,
    finite_verbs=FINITE_VERBS,
    nouns=frozenset({"NN", "NE"}),
    universal={
        tag: f"{upos}\t{features}"
        for upos, entries in _UNIVERSAL.items()
        for tag, _, features in (entry.partition(":") for entry in entries.split())
    },
)
