"""The English tagger: HanTa's model, with its CLAWS5 tags converted to Penn and Universal tags."""

import re
from collections.abc import Sequence
from itertools import pairwise

from satzbau.core import Progress
from satzbau.core.tagging.english.penn import PENN_TAGSET
from satzbau.core.tagging.hanta_tagger import HantaTagger
from satzbau.core.tagging.tagger import TaggedWord, Utterances

_CLITIC = re.compile(r"(.+?)(n['’]t|['’](?:s|m|re|ve|ll|d))", re.IGNORECASE)
_FUSED = {"gonna": 3, "wanna": 3, "gotta": 3, "cannot": 3, "lemme": 3, "gimme": 3, "hafta": 3}
"""Words that the Penn Treebank splits, each with the length of its first part."""
_FULL_FORMS = {"gon": "going", "wan": "want", "na": "to", "ta": "to", "haf": "have", "lem": "let"}
_FULL_FORMS |= {"gim": "give", "ca": "can", "wo": "will", "sha": "shall", "ai": "is", "'em": "them"}
_INTERJECTIONS = frozenset(
    (  # noqa: SIM905
        "ah aha aw eh er hello hey hi hm hmm huh mhm mm oh okay ok ooh oops ouch ow uh uhhuh "
        "uhoh um whoops wow yay yeah yep yes yup nope bye"
    ).split()
)
_PENN = {
    tag: penn
    for penn, tags in {
        "JJ": "AJ0 ORD",
        "JJR": "AJC",
        "JJS": "AJS",
        "DT": "AT0 DT0",
        "RB": "AV0 XX0",
        "RP": "AVP",
        "WRB": "AVQ",
        "CC": "CJC",
        "IN": "CJS CJT PRF PRP IN",
        "CD": "CRD",
        "PRP$": "DPS",
        "WDT": "DTQ",
        "EX": "EX0",
        "UH": "ITJ",
        "NN": "NN NN0 NN1 PNI ZZ0 UNC !!!",
        "NNS": "NN2",
        "NNP": "NP0",
        "PRP": "PNP",
        "WP": "PNQ",
        "POS": "POS",
        "TO": "TO0",
        "MD": "VM0",
        ".": "PUN PUL PUQ PUR",
    }.items()
    for tag in tags.split()
} | {
    f"V{verb}{form}": penn
    for verb in "BDHV"
    for form, penn in zip("BDGINZ", ("VBP", "VBD", "VBG", "VB", "VBN", "VBZ"), strict=True)
}
_INITIAL_INTERJECTIONS = frozenset({"no", "well", "please"})
_DEMONSTRATIVES = frozenset({"this", "that", "these", "those"})
_QUANTITY_ADJECTIVES = {"more": "JJR", "less": "JJR", "most": "JJS"} | dict.fromkeys(
    ("many", "much", "few", "little", "same", "own", "such", "several", "former", "latter"), "JJ"
)
_NOMINAL = ("NN", "NP", "AJ", "CRD", "ORD", "ZZ0", "UNC")
_SUBJECT_END = ("NN", "NP", "PN", "DT", "CRD", "EX0", "CJT", "AVQ")
# A singular or plural subject, up to a noun whose form would agree with it as a verb.
_SUBJECT_BEFORE_NOUN = re.compile(
    r"(?:(?:AT0|DT0|DPS) (?:AJ. )*NN[01] |(?:NP0 )+)(?=NN2)"
    r"|(?:(?:AT0|DT0|DPS|CRD) )?(?:AJ. )*NN2 (?=NN1)"
)
_MIN_VERB_LOG_ODDS = -2


class EnglishTagger(HantaTagger):
    model_name = "en"
    tagset = PENN_TAGSET

    def split_word(self, word: str) -> Sequence[str]:
        if length := _FUSED.get(word.lower()):
            return word[:length], word[length:]
        match = _CLITIC.fullmatch(word)
        return (*self.split_word(match[1]), match[2]) if match else (word,)

    def decode(self, utterances: Utterances, progress: Progress) -> list[list[str]]:
        utterances = list(map(_resplit_negations, utterances))
        tags = super().decode(utterances, progress)
        self._retag_nouns_as_verbs(utterances, tags)
        return tags

    def _retag_nouns_as_verbs(self, utterances: Utterances, tags: list[list[str]]) -> None:
        """Change `tags` in place where a verbless utterance can be a clause: `the dog sleeps`.

        The model prefers a compound noun, since its trigrams cannot require a verb.
        """
        candidates = [
            (words[index], row, index)
            for words, row in zip(utterances, tags, strict=True)
            if (index := _find_noun_after_subject(row)) and words[index].islower()
        ]
        emissions = self.compute_emissions([word for word, *_ in candidates])
        for (_, row, index), emission in zip(candidates, emissions, strict=True):
            verb_tags = ("VVZ",) if row[index] == "NN2" else ("VVB", "VVI")
            if (
                max(map(emission.__getitem__, verb_tags))
                > emission[row[index]] + _MIN_VERB_LOG_ODDS
            ):
                row[index] = verb_tags[0]

    def normalise_word(self, word: str) -> str:
        word = super().normalise_word(word)
        return _FULL_FORMS.get(word, word)

    def get_fixed_tags(self, word: str) -> Sequence[str]:
        return ("ITJ",) if word in _INTERJECTIONS else ()

    def convert_tags(self, words: Sequence[str], tags: Sequence[str]) -> list[TaggedWord]:
        folded = [self.normalise_word(word.lower()) for word in _resplit_negations(words)]
        return [TaggedWord(word, *_convert_tag(folded, tags, i)) for i, word in enumerate(words)]


def _resplit_negations(words: Sequence[str]) -> list[str]:
    """Turn `don 't`, as some tokenisers write it, into `do n't`."""
    result = list(words)
    for index, (verb, clitic) in enumerate(pairwise(words)):
        if clitic in ("'t", "’t") and verb[1:].endswith("n"):
            result[index : index + 2] = verb[:-1], "n't"
    return result


def _find_noun_after_subject(tags: Sequence[str]) -> int | None:
    """Return the index of the noun that could be the only verb of an utterance with `tags`."""
    text = " ".join(tags)
    match = _SUBJECT_BEFORE_NOUN.match(text)
    return match[0].count(" ") if match and " V" not in text else None


def _convert_tag(words: Sequence[str], tags: Sequence[str], index: int) -> tuple[str, str, str]:
    """Return the Penn tag, the UPOS and the features of the word at `index`.

    CLAWS5 does not distinguish pronouns from determiners, imperatives from present forms, or
    auxiliaries from main verbs. The neighbouring tags decide these.
    """
    word, tag = words[index], tags[index]
    following = tags[index + 1] if index + 1 < len(tags) else ""
    is_attributive = following.startswith(_NOMINAL) or (following == "PNI" and tag != "DTQ")
    penn, upos, features = _PENN.get(tag, "NN"), "", ""
    if not any(map(str.isalnum, word)) and tag != "POS":
        penn = "," if word == "," else "."
    elif (
        word in _INITIAL_INTERJECTIONS
        and (word == "please" or index == 0)
        and tag[:2] != "VV"
        and not is_attributive
    ):
        penn = "UH"
    elif word == "that" and tag == "CJT" and following[:1] in ("V", "", "P") and following != "PNP":
        is_relative = index > 0 and tags[index - 1].startswith("NN")
        penn, upos = "WDT" if is_relative else "DT", "PRON"
        features = "PronType=Rel" if is_relative else "PronType=Dem"
    elif tag in ("VVB", "VDB", "VHB", "VBB"):
        if _is_imperative(words, tags, index):
            penn, features = "VB", "Mood=Imp|VerbForm=Fin"
        elif tag == "VVB" and any(t in ("VM0", "VDB", "VDD", "VDZ") for t in tags[:index][-3:]):
            penn, features = "VB", "VerbForm=Inf"
    elif tag == "VVI" and _follows_plural_subject(tags, index):
        penn = "VBP"
    elif tag in ("VVI", "VDI", "VHI", "VBI"):
        features = "Mood=Imp|VerbForm=Fin" if _is_imperative(words, tags, index) else "VerbForm=Inf"
    elif tag == "DT0" and word in _QUANTITY_ADJECTIVES:
        penn = _QUANTITY_ADJECTIVES[word]
    elif tag == "DT0":
        penn = "PDT" if word in ("all", "both", "half") and following in ("AT0", "DPS") else "DT"
        is_demonstrative = word in _DEMONSTRATIVES
        upos = "PRON" if is_demonstrative and not is_attributive else "DET"
        features = "PronType=Dem" if is_demonstrative else "PronType=Ind"
    elif tag == "DTQ":
        penn = "WP$" if word == "whose" else "WP" if word == "what" and not is_attributive else penn
        upos = "DET" if is_attributive and word != "whose" else "PRON"
    elif tag == "PNI" and word != "one":
        upos, features = "PRON", "PronType=Ind"
    elif tag == "XX0":
        upos, features = "PART", "Polarity=Neg"
    elif tag in ("CJS", "CJT"):
        is_wh = word.startswith("wh") and word not in ("while", "whether", "whereas", "whilst")
        penn, upos = ("WRB", "ADV") if is_wh else ("IN", "SCONJ")
    if tag[0] == "V" and penn != "." and _is_auxiliary(tags, index):
        upos = "AUX"
    implied_upos, implied_features = PENN_TAGSET.universal[penn].split("\t")
    return penn, upos or implied_upos, features or implied_features


def _follows_plural_subject(tags: Sequence[str], index: int) -> bool:
    """Return whether the base form at `index` is the first verb, and follows a plural noun."""
    return index > 0 and tags[index - 1] == "NN2" and not any(tag[0] == "V" for tag in tags[:index])


def _is_imperative(words: Sequence[str], tags: Sequence[str], index: int) -> bool:
    """Return whether the base form at `index` has no subject on either side."""
    if tags[index][1] == "B" and words[index] != "be":
        return False
    clause_start = max((i + 1 for i in range(index) if words[i] == ","), default=0)
    if any(tag.startswith((*_SUBJECT_END, "V", "TO0")) for tag in tags[clause_start:index]):
        return False
    after = [word for word in words[index + 1 : index + 3] if word not in ("n't", "not")]
    return tags[index][1] not in "DH" or after[:1] not in (["i"], ["you"], ["we"], ["they"])


def _is_auxiliary(tags: Sequence[str], index: int) -> bool:
    """`be` and modals always are; `do` and `have` are if they govern a verb or are negated."""
    if tags[index][1] in "BMV":
        return tags[index][1] != "V"
    if tags[index][:2] == "VD" and tags[index][2] in "GIN":
        return False
    later = [tag for tag in tags[index + 1 :] if tag[0] == "V" or tag in ("TO0", "XX0", "CJC")]
    expected_forms = "N" if tags[index][1] == "H" else "IB"
    return bool(later) and (
        later[0] == "XX0" or (later[0][0] == "V" and later[0][2] in expected_forms)
    )
