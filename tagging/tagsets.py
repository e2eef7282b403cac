"""The known tagsets, and their identification from a sample of tags."""

import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import replace

from satzbau.core.tagging.clauses.tagset import CLAUSE_TAGSET
from satzbau.core.tagging.english.penn import PENN_TAGSET
from satzbau.core.tagging.german.stts import STTS_TAGSET
from satzbau.core.tagging.tagset import Tagset

# Above this share of known tags a sample belongs to a tagset, which tolerates a misspelt one.
_MIN_KNOWN_SHARE = 0.75
_UPOS_DESCRIPTIONS = {
    "ADJ": "adjective",
    "ADP": "preposition or postposition",
    "ADV": "adverb",
    "AUX": "auxiliary, modal or copula",
    "CCONJ": "coordinating conjunction",
    "DET": "determiner",
    "INTJ": "interjection",
    "NOUN": "noun",
    "NUM": "number",
    "PART": "particle",
    "PRON": "pronoun",
    "PROPN": "name",
    "PUNCT": "punctuation",
    "SCONJ": "subordinating conjunction",
    "SYM": "symbol",
    "VERB": "verb",
    "X": "other",
}
UPOS_TAGSET = Tagset(
    "upos",
    "Universal POS tags",
    descriptions=_UPOS_DESCRIPTIONS,
    aliases={"CONJ": "CCONJ"},
    punctuation=frozenset({"PUNCT"}),
    finite_verbs=frozenset({"VERB", "AUX"}),
    nouns=frozenset({"NOUN", "PROPN"}),
    universal={tag: f"{tag}\t" for tag in _UPOS_DESCRIPTIONS},
    comma="PUNCT",
    terminators=("PUNCT", "PUNCT", "PUNCT"),
)
# The categories of the older style, then those of the current one, which are UPOS in lower case.
_MOR_DESCRIPTIONS = {
    "adv:int": "intensifier",
    "adv:loc": "adverb of place",
    "adv:tem": "adverb of time",
    "adv:wh": "wh-adverb",
    "art": "article",
    "co": "communicator",
    "conj": "conjunction",
    "coord": "coordinating conjunction",
    "cop": "copula",
    "det:art": "article",
    "det:dem": "demonstrative determiner",
    "det:num": "number",
    "det:poss": "possessive determiner",
    "inf": "infinitive marker",
    "int": "interjection",
    "mod": "modal",
    "n": "noun",
    "n:prop": "name",
    "neg": "negation",
    "on": "onomatopoeia",
    "post": "postmodifier",
    "prep": "preposition",
    "pro": "pronoun",
    "pro:dem": "demonstrative pronoun",
    "pro:indef": "indefinite pronoun",
    "pro:int": "wh-pronoun",
    "pro:obj": "object pronoun",
    "pro:per": "personal pronoun",
    "pro:poss": "possessive pronoun",
    "pro:poss:det": "possessive determiner",
    "pro:refl": "reflexive pronoun",
    "pro:sub": "subject pronoun",
    "pro:wh": "wh-pronoun",
    "qn": "quantifier",
    "rel": "relativiser",
    "v": "verb",
    "v:cop": "copula",
    **{tag.lower(): text for tag, text in _UPOS_DESCRIPTIONS.items() if tag != "PUNCT"},
    "part": "participle in the older style, particle in the current one",
}
MOR_TAGSET = Tagset(
    "mor",
    "%mor categories",
    descriptions=_MOR_DESCRIPTIONS,
    finite_verbs=frozenset({"v", "v:cop", "v:aux", "cop", "mod", "mod:aux", "aux", "verb"}),
    nouns=frozenset({"n", "n:prop", "noun", "propn"}),
    comma="cm",
)
WORDS_TAGSET = Tagset("words", "words", comma=",", terminators=(".", "?", "!"))
MAPPED = "mapped"
"""The name of a tagset to which a tag map was applied."""
_OWN_TAGSET = Tagset("xpos", "the corpus's own tags")
_CLOSED_TAGSETS = (STTS_TAGSET, UPOS_TAGSET, PENN_TAGSET, MOR_TAGSET)
_BY_NAME = {
    tagset.name: tagset
    for tagset in (STTS_TAGSET, UPOS_TAGSET, MOR_TAGSET, WORDS_TAGSET, CLAUSE_TAGSET)
}


def identify_tagset(tags: Iterable[str] | Mapping[str, int]) -> Tagset | None:
    """Return the known tagset that most of `tags` belong to, or None.

    Args:
        tags: Distinct tags, which may be split by word, or tags with their frequencies.
    """
    counts = tags if isinstance(tags, Mapping) else dict.fromkeys(tags, 1)
    counts = {tag: count for tag, count in counts.items() if any(map(str.isalnum, tag))}

    def count_known(tagset: Tagset) -> int:
        known = {*tagset.descriptions, *tagset.aliases}
        # A %mor category may have subcategories: n:adj.
        bases = ((tag.partition("_")[0].partition(":")[0], n) for tag, n in counts.items())
        return sum(count for base, count in bases if base in known)

    best = max(_CLOSED_TAGSETS, key=count_known)
    return best if count_known(best) > _MIN_KNOWN_SHARE * sum(counts.values()) else None


def resolve_tagset(name: str, tag_counts: Mapping[str, int]) -> Tagset:
    """Return the tagset of a corpus, with every tag that occurs in it.

    Args:
        name: A value of `--tagset`. For `xpos`, the tags decide which tagset it is.
        tag_counts: The frequency of each tag of the corpus.
    """
    if name == WORDS_TAGSET.name:
        return WORDS_TAGSET
    if name in _BY_NAME:
        return _BY_NAME[name].add_tags(tag_counts)
    return replace(identify_tagset(tag_counts) or _OWN_TAGSET, name=name).add_tags(tag_counts)


def list_known_tags(prefix: str) -> list[str]:
    """Return the tags that begin with `prefix`, if only one known tagset has any."""
    matches = ([t for t in tagset.tags if t.startswith(prefix)] for tagset in _CLOSED_TAGSETS)
    first, *others = [*filter(None, matches)] or [[]]
    return [] if others else first


def fold_terminal(word: str) -> str:
    """Return the form in which a word of a corpus is compared with a grammar's terminals."""
    return unicodedata.normalize("NFC", word).replace("’", "'").casefold()
