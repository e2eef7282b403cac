"""The possible cases, numbers and genders of a noun, from its form alone.

A word is split into a lemma and an ending in every possible way. A lemma is known if HanTa's model
or a word list has it or its compound head. HanTa has no genders, so they come from the word lists
and from suffixes. The result is the union over all splits, and everything if there is none.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from satzbau.core.tagging.german import data_files, hanta, inflection

type Cell = tuple[str, str]
"""A cell of a declension table: a case, and a gender in the singular or else `pl`."""
type Cells = frozenset[Cell]

CASES = ("nom", "acc", "dat", "gen")
GENDERS = frozenset({"m", "f", "n"})
ALL_CELLS: Cells = frozenset(product(CASES, (*GENDERS, "pl")))

_PLURAL = frozenset(product(CASES, ["pl"]))
_PLURAL_WITHOUT_N = _PLURAL - {("dat", "pl")}
_ENDINGS = ("", "e", "n", "s", "en", "er", "es", "ns", "se", "ens", "ern", "nen", "sen", "ses")
_ZERO_PLURAL = re.compile(r".*(e[lnr]|lein|le)$|ge.+e$|.*(käse|knie)$")
_LINKING_ELEMENT = re.compile(r"(e?[ns]|er?)$")
_UMLAUTS = str.maketrans("äöü", "aou")
_MIN_MODIFIER_LENGTH, _MIN_HEAD_LENGTH = 3, 3
_MIN_UNVERIFIED_HEAD_LENGTH = 5
"""A shorter head counts only after a known modifier: Fahr-rad, but not Kame-rad."""
_MAX_WORD_LENGTH = 40
_CACHE_SIZE = 1024
_MIN_LEMMA_LOG_ODDS = -2.5
"""HanTa lists some inflected forms as lemmas. They are far rarer there than their true lemma."""


@cache
def parse_cells(text: str) -> Cells:
    """Parse groups of cases and genders such as `nom acc: f pl; dat: m`."""
    groups = (group.split(":") for group in text.split(";"))
    return frozenset(cell for a, b in groups for cell in product(a.split(), b.split()))


STRONG_ENDINGS = {
    "e": parse_cells("nom acc: f pl"),
    "em": parse_cells("dat: m n"),
    "en": parse_cells("acc: m; gen: m n; dat: pl"),
    "er": parse_cells("nom: m; dat gen: f; gen: pl"),
    "es": parse_cells("nom acc: n"),
}
_WEAK_E = parse_cells("nom: m f n; acc: f n")
WEAK_ENDINGS = {"e": _WEAK_E, "en": ALL_CELLS - _WEAK_E}


def analyse_noun(word: str) -> Cells:
    """Return the cells that the case-folded noun `word` can fill."""
    word = word.rpartition("-")[2][-_MAX_WORD_LENGTH:]
    if _find_entry(word, "plural"):
        return _PLURAL if word.endswith("n") else _PLURAL_WITHOUT_N
    splits = [
        (word.removesuffix(e), e) for e in _ENDINGS if word.endswith(e) and word[len(e) + 1 :]
    ]
    heads = {split: _find_head(split[0]) for split in splits}
    known = [split for split in splits if heads[split] and _is_ending_possible(*split)]
    if (word, "") in known and _is_inflected_form(word, known):
        known.remove((word, ""))
    cells = {cell for split in known for cell in _decline(*split)}
    cells.update(_analyse_conversion(word))
    plurals = set() if word in _load_genders() else set(_analyse_stem_change(splits))
    cells |= plurals
    is_plural_attested = plurals and any(stem in _load_plural_stems() for stem, _ in splits)
    if is_plural_attested or any(heads[split] == split[0] for split in known):
        return frozenset(cells) or ALL_CELLS
    # Without a known lemma, a suffix is evidence too, but no split can be excluded.
    has_suffix = _get_genders(word) != GENDERS and not (known and word.endswith(("e", "en")))
    if has_suffix or word.endswith(("chen", "lein")) or (cells and not known):
        cells.update(cell for s in splits if _is_ending_possible(*s) for cell in _decline(*s))
    return frozenset(cells) or ALL_CELLS


def _is_ending_possible(lemma: str, ending: str) -> bool:
    match ending:
        case "n" | "ns":
            return lemma.endswith(("e", "el", "er", "ar", "rr", "ul"))
        case "er" | "ern":
            return bool(_find_entry(lemma, "plural -er"))
        case "se" | "sen" | "ses":
            return lemma.endswith(("is", "us", "as"))
        case "nen":
            return lemma.endswith("in")
        case "s":
            return not lemma.endswith("s")
        case "e" | "en" | "es" | "ens":
            return not lemma.endswith("e")
    return True


def _is_inflected_form(word: str, splits: list[tuple[str, str]]) -> bool:
    """Return whether `word` is a known lemma only through an error in HanTa's training data."""
    if word in _load_genders() or not word.endswith(("n", "er")):
        return False
    scores = _load_lemmas()
    score = scores.get(_find_head(word), 0.0)
    return any(score - scores.get(lemma, score) < _MIN_LEMMA_LOG_ODDS for lemma, _ in splits[1:])


def _decline(lemma: str, ending: str) -> Iterator[Cell]:
    """Yield the cells in which `lemma` can have `ending`."""
    genders = _get_genders(lemma)
    non_feminine = genders - {"f"}
    has_zero_plural = non_feminine and any(map(_ZERO_PLURAL.match, _list_heads(lemma)))
    match ending:
        case "":
            yield from product(("nom", "acc", "dat"), genders)
            yield from product(["gen"], genders if lemma.endswith("s") else genders & {"f"})
            if _find_entry(lemma, "unit"):
                yield from _PLURAL
            elif has_zero_plural and (lemma.endswith("n") or lemma not in _load_umlaut_lemmas()):
                yield from _PLURAL if lemma.endswith("n") else _PLURAL_WITHOUT_N
        case "s" | "es" | "ses" | "ns" | "ens":
            yield from product(["gen"], non_feminine)
            if ending == "s":
                yield from _PLURAL
        case "e" | "se" if non_feminine:
            yield from product(["dat"], non_feminine)
            yield from _PLURAL_WITHOUT_N
        case "er":
            yield from _PLURAL_WITHOUT_N
        case "ern":
            yield "dat", "pl"
        case "n" | "en" | "nen" | "sen":
            is_weak = lemma.endswith("e") or _find_entry(lemma, "weak")
            if is_weak:
                yield from product(("acc", "dat", "gen"), genders & {"m"} or non_feminine)
            is_dative = lemma.endswith("er") and "f" not in genders and not is_weak
            yield from [("dat", "pl")] if is_dative else _PLURAL


def _analyse_stem_change(splits: list[tuple[str, str]]) -> Iterator[Cell]:
    """Yield the cells of a plural with an umlaut (Bälle) or a replaced suffix (Firmen)."""
    for stem, ending in splits:
        if ending not in ("", "e", "er", "n", "en", "ern"):
            continue
        index = max(map(stem.rfind, "äöü"))
        plain = stem[:index] + stem[index:].translate(_UMLAUTS)
        has_umlaut = index >= 0 and not _find_head(stem) and _find_head(plain)
        is_attested = stem in _load_plural_stems()
        if is_attested or (has_umlaut and (ending or _ZERO_PLURAL.match(stem))):
            if not (stem + ending).endswith("n"):
                yield from _PLURAL_WITHOUT_N
            else:
                yield from [("dat", "pl")] if ending and has_umlaut and is_attested else _PLURAL
        elif ending == "en" and any(_find_head(stem + end) for end in ("um", "us", "a", "o")):
            yield from _PLURAL


def _analyse_conversion(word: str) -> Iterator[Cell]:
    """Yield the cells of an infinitive (das Baden) or adjective (der Kleine) used as a noun."""
    tags = {tag for tag, _ in inflection.analyse_inflection(word)}
    if "VVINF" in tags and word.endswith("n"):
        yield from parse_cells("nom acc dat: n")
    for ending, cells in STRONG_ENDINGS.items():
        stem = word.removesuffix(ending)
        if stem != word and ("ADJA" in tags or _is_adjective(stem)):
            yield from cells | WEAK_ENDINGS.get(ending, frozenset())


def _is_adjective(stem: str) -> bool:
    pattern = r".{3,}(end|lich|isch|ig|los|iert)|.*ge.{3,}(t|en)|(be|ver|er).{3,}(t|en)|.*beamt"
    return stem in _load_adjectives() or bool(re.fullmatch(pattern, stem))


@lru_cache(_CACHE_SIZE)
def _list_heads(word: str) -> tuple[str, ...]:
    """Return `word`, its longest known compound head, the head of that, and so on."""
    for index in range(_MIN_MODIFIER_LENGTH - 1, len(word) - _MIN_HEAD_LENGTH + 1):
        head = word[index:]
        if head in _load_lemmas() and f"-{head}" not in _load_genders():
            is_long = len(head) >= _MIN_UNVERIFIED_HEAD_LENGTH and index >= _MIN_MODIFIER_LENGTH
            if (is_long and word not in _load_lemmas()) or _is_modifier(word[:index]):
                return (word, *_list_heads(head))
    return (word,)


def _is_modifier(text: str) -> bool:
    if text in data_files.read_words("particles.txt"):
        return True
    stems = {text, f"{text}e", _LINKING_ELEMENT.sub("", text), re.sub("[ns]$", "", text)}
    lexicons = _load_lemmas(), inflection.load_verb_stems(), _load_adjectives()
    return any(len(s) >= _MIN_MODIFIER_LENGTH and s in known for s in stems for known in lexicons)


def _find_head(word: str) -> str:
    """Return the longest known lemma that is `word` or its head, or the empty string."""
    return next((head for head in _list_heads(word) if head in _load_lemmas()), "")


def _find_entry(word: str, label: str) -> str:
    """Return the entry under `label` that is `word`, its head or its suffix, or else ""."""
    entries = _load_classes()[label]
    return next((entry for entry in _list_entries(word) if entry in entries), "")


@lru_cache(_CACHE_SIZE)
def _list_entries(word: str) -> tuple[str, ...]:
    """Return the heads of `word`, then the suffixes of the last head by descending length."""
    heads = _list_heads(word)
    # A suffix needs a syllable before it: Nat-ur, but not Sp-ur.
    vowel = re.search("[aeiouyäöü]", heads[-1])
    indices = range(vowel.end(), len(heads[-1])) if vowel else ()
    return (*heads, *(f"-{heads[-1][index:]}" for index in indices))


def _get_genders(lemma: str) -> frozenset[str]:
    genders = _load_genders()
    entry = next((entry for entry in _list_entries(lemma) if entry in genders), "")
    if entry == "-e" and (_list_heads(lemma)[-1].startswith("ge") or not _find_head(lemma)):
        return GENDERS
    return genders.get(entry, GENDERS)


@cache
def _load_classes() -> dict[str, frozenset[str]]:
    lists = [data_files.read_word_classes(name) for name in ("nouns.txt", "declension.txt")]
    labels = {label for classes in lists for label in classes}
    return {label: frozenset(w for c in lists for w in c.get(label, ())) for label in labels}


@cache
def _load_genders() -> dict[str, frozenset[str]]:
    genders: dict[str, frozenset[str]] = {}
    for label, words in _load_classes().items():
        if GENDERS.issuperset(label.split()):
            genders |= {w: genders.get(w, frozenset()).union(label.split()) for w in words}
    return genders


@cache
def _load_lemmas() -> dict[str, float]:
    """Return log P(lemma | noun); 0 for a listed word."""
    scores = {noun.casefold(): score for noun, score in hanta.get_morpheme_scores("NN").items()}
    listed = (word for words in _load_classes().values() for word in words if word[0] != "-")
    return dict.fromkeys(listed, 0.0) | scores


@cache
def _load_plural_stems() -> frozenset[str]:
    return frozenset(map(str.casefold, hanta.get_morpheme_scores("NN_VAR")))


@cache
def _load_umlaut_lemmas() -> frozenset[str]:
    """Return the lemmas whose plural stem has an umlaut, such as Vater."""
    variants = hanta.get_stem_variants("NN_VAR").items()
    return frozenset(b for a, b in variants if a != b and a.translate(_UMLAUTS) == b)


@cache
def _load_adjectives() -> frozenset[str]:
    return frozenset(map(str.casefold, hanta.get_morpheme_scores("ADJ")))
