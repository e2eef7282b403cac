"""The possible persons and numbers of a finite verb, from its form alone."""

import re
from functools import cache

from satzbau.core.tagging.german import data_files, hanta, inflection

type Persons = frozenset[str]
"""Combinations of person and number, such as `3sg`."""

ALL_PERSONS: Persons = frozenset({"1sg", "2sg", "3sg", "1pl", "2pl", "3pl"})
_INSEPARABLE_PREFIX = re.compile(r"^(be|emp|ent|er|ge|miss|ver|zer|über|unter|wider)")
_CLITIC = re.compile(r"(?<=t)'?s$|'s$")


def analyse_finite_verb(word: str) -> Persons:
    """Return the persons of the case-folded finite verb `word`, in any tense and mood."""
    word = _CLITIC.sub("", word)
    persons = set()
    if _is_past_stem(word):  # kam, hielt, begann, las
        persons |= {"1sg", "3sg"}
    elif word.endswith(("en", "ln", "rn", "tun", "hn")):
        persons |= {"1pl", "3pl"}
        if _is_present_stem(word):  # lern, wohn
            persons.add("1sg")
    elif word.endswith("e"):
        # The third person is a past tense or a subjunctive: sagte, käme, er sage.
        persons |= {"1sg", "3sg"}
        if word.endswith("ste") and not _is_known_stem(word[:-1]):  # kommste
            persons.add("2sg")
    elif word.endswith("t"):
        persons |= _analyse_t_form(word)
    elif _is_present_stem(word):  # ich komm
        persons.add("1sg")
    return frozenset(persons) or ALL_PERSONS


def _analyse_t_form(word: str) -> set[str]:
    persons = {"1sg"} if _is_present_stem(word) else set()  # ich wart
    if word.endswith("st"):
        persons.add("2sg")
        stem = word[:-1]
        # After a stem in s, -t is also the other ending: er reist, ihr reist.
        has_stem_in_s = _is_present_stem(stem) or _is_changed_stem(stem)
        has_other_stem = word.endswith("test") or any(map(_is_known_stem, (word[:-2], word[:-3])))
        if has_other_stem and not has_stem_in_s:
            return persons
    elif word.endswith(("zt", "xt", "scht")):
        persons.add("2sg")
    # A changed present stem (fähr-t, gib-t) is singular only.
    is_singular = _is_changed_stem(word[:-1]) and not _is_past_stem(word[:-1])
    return persons | (
        {"3sg"} if is_singular and not _is_present_stem(word[:-1]) else {"3sg", "2pl"}
    )


def _list_roots(stem: str) -> list[str]:
    """Return `stem`, and what is left of it without a particle or an inseparable prefix."""
    particles = data_files.read_words("particles.txt")
    verbs = [stem, *(stem[i:] for i in range(2, len(stem) - 1) if stem[:i] in particles)]
    return verbs + [_INSEPARABLE_PREFIX.sub("", verb) for verb in verbs]


def _is_known_stem(stem: str) -> bool:
    return _is_present_stem(stem) or _is_changed_stem(stem)


def _is_present_stem(stem: str) -> bool:
    return any(root in inflection.load_verb_stems() for root in _list_roots(stem))


def _is_changed_stem(stem: str) -> bool:
    return any(root in _load_changed_stems() for root in _list_roots(stem))


def _is_past_stem(stem: str) -> bool:
    """Return whether `stem` is a strong verb's past stem, which is also a complete form."""
    return any(_load_changed_stems().get(root) for root in _list_roots(stem))


@cache
def _load_changed_stems() -> dict[str, bool]:
    """Map each irregular stem that HanTa knows to whether it is a strong past stem."""
    stems = {}
    for category in ("VV_VAR", "VVnp_VAR", "VM_VAR", "VA_VAR"):
        for stem, present in hanta.get_stem_variants(category).items():
            stems[stem.casefold()] = category.startswith("VV") and _is_ablaut(stem, present)
    return stems


def _is_ablaut(stem: str, present: str) -> bool:
    """Distinguish a past stem (gab) from a present one (gib, fähr) or a subjunctive (gäb)."""
    if stem.casefold() == present.casefold() or stem.endswith(("e", "cht")):
        return False
    vowels, present_vowels = (re.findall("[aeiouäöü]+", s)[-1:] for s in (stem, present))
    if vowels in (["i"], ["ie"]) and present_vowels == ["e"]:
        return stem.endswith("ging")
    return vowels != present_vowels and not re.search("[äöü]", "".join(vowels))
