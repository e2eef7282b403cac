"""The settings that turn a raw corpus into strings of terminals."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from satzbau.core import InputError, check_at_least, check_choice, to_list
from satzbau.core.corpora import LAYOUT_NAMES
lazy from satzbau.core.tagging.german.tagger import GermanTagger, make_tagger

WORD_TAGGER_NAMES = ("hanta", "stanza")
"""The taggers that need only the words; `ud` needs a syntactic analysis."""
TAGGER_NAMES = (*WORD_TAGGER_NAMES, "ud")
TAGSET_NAMES = ("stts", "upos", "xpos", "mor", "words")
CLEANING_STEPS = (
    *("codes", "unintelligible", "other-languages", "umlauts"),
    *("colloquial", "fillers", "tag-questions", "fragments"),
)
"""The cleaning steps, in the order in which they run."""
_TAG_ONLY_STEPS = ("umlauts", "colloquial", "fillers", "tag-questions", "fragments")
"""A grammar over words gets the words as written, so for it these steps need `clean=True`."""

_AGE = re.compile(r"(?P<years>\d+)[;y](?:(?P<extra_months>\d+)m?)?|(?P<months>\d+)m?")


@dataclass(frozen=True)
class Preparation:
    """How a corpus is selected, cleaned and tagged. A single value may stand for a list of one.

    Attributes:
        tagger: `hanta`, `stanza` or `ud`. By default a CoNLL-U file keeps its STTS tags or is
            tagged by `ud`, and German, English and Dutch transcripts are tagged by `hanta`.
        model: A local model for `stanza`.
        roles: CHAT's roles, such as `Mother`, or the groups `adult`, `child` and `all`. The
            default is `adult`, unless speakers are named.
        speakers: Speakers' codes, such as `MOT`.
        ages: The target child's age, as `2;0-2;6`, `2y-2y6m` or in months, `24-30`. The last
            month counts in full, and either end may be left open.
        language: The language to keep, such as `deu`; also the language of a corpus that does
            not state one. The default is the corpus's most frequent language.
        clean: False turns off every cleaning step but `codes`. By default transcripts are cleaned
            and CoNLL-U files are not.
        skip: Cleaning steps to turn off.
        word_lists: Files that extend the word lists of the cleaning steps.
        corrections: Files of tags that override the tagger's.
        keep_terminator: End each string in `$.`, `$?` or `$!`.
        keep_commas: Keep commas and boundary marks, as `$,`.
        split: Words that get a terminal of their own, as `weil`, `KOUS_weil` or `werden`.
        tagset: The terminals: `stts`, `upos` (Universal POS), `xpos` (the source's or the tagger's
            own tags), `mor` (%mor categories) or `words`. By default the grammars decide.
        tag_map: A file that renames or merges tags.
        level: `tags` for one terminal per word, or `clauses` for one per constituent of a clause.
            By default the grammars decide; the shipped ones use `clauses` if the corpus has
            dependency relations and is not German.
        layout: How every file is laid out, such as `speakers` or `word/tag`. By default the layout
            of each file is detected.
        types: Keep one utterance for each distinct string of terminals.
        min_count: Keep only the strings of terminals that occur at least this often.
    """

    tagger: str | None = None
    model: str | Path | None = None
    roles: Sequence[str] = ()
    speakers: Sequence[str] = ()
    ages: str | None = None
    language: str | None = None
    clean: bool | None = None
    skip: Sequence[str] = ()
    word_lists: Sequence[str | Path] = ()
    corrections: Sequence[str | Path] = ()
    keep_terminator: bool = False
    keep_commas: bool = False
    split: Sequence[str] = ()
    tagset: str | None = None
    tag_map: str | Path | None = None
    layout: str | None = None
    level: str | None = None
    types: bool = False
    min_count: int = 1

    def __post_init__(self) -> None:
        for name in ("roles", "speakers", "skip", "split"):
            texts = map(str, to_list(getattr(self, name) or None))
            parts = (part.strip() for text in texts for part in text.split(","))
            object.__setattr__(self, name, tuple(dict.fromkeys(filter(None, parts))))
        for name in ("word_lists", "corrections"):
            object.__setattr__(self, name, tuple(map(Path, to_list(getattr(self, name) or None))))
        if self.tagset is not None:
            object.__setattr__(self, "tagset", str(self.tagset).lower())
            check_choice("tagset", self.tagset, TAGSET_NAMES)
        if self.tag_map is not None:
            object.__setattr__(self, "tag_map", Path(self.tag_map))
        if self.layout is not None:
            object.__setattr__(self, "layout", str(self.layout).lower())
            check_choice("layout", self.layout, LAYOUT_NAMES)
        if self.level is not None:
            check_choice("level", self.level, ("tags", "clauses"))
        if self.level == "clauses" and self.tag_options:
            cause = f"{self.tag_options[0]} does not apply at the level of clauses"
            raise InputError(cause, "Remove it, or use --level tags.", code="conflicting-options")
        object.__setattr__(self, "types", bool(self.types))
        check_at_least(1, min_count=self.min_count)
        for step in self.skip:
            check_choice("cleaning step", step, CLEANING_STEPS)
        check_tagger("hanta" if self.tagger is None else self.tagger, self.model, TAGGER_NAMES)
        if self.month_range[0] >= self.month_range[1]:
            cause = f"the age range {self.ages} ends before it starts"
            raise InputError(cause, "Put the younger age first.", code="out-of-range")

    @property
    def files(self) -> tuple[Path, ...]:
        """The paths of the user's word lists, corrections and tag map."""
        return tuple(map(Path, (*self.word_lists, *self.corrections, *to_list(self.tag_map))))

    @property
    def has_frequency_filter(self) -> bool:
        """Whether `types` or `min_count` removes utterances."""
        return self.types or self.min_count > 1

    @property
    def tag_options(self) -> list[str]:
        """The given options that apply only at the level of tags."""
        names = ("tagset", "tag_map", "split", "keep_terminator", "keep_commas")
        return [f"--{name.replace('_', '-')}" for name in names if getattr(self, name)]

    @property
    def month_range(self) -> tuple[float, float]:
        """The selected ages in months, as a half-open interval."""
        first, dash, last = str(self.ages or "").replace("–", "-").replace(" ", "").partition("-")
        last = last if dash else first
        return _parse_age(first) if first else 0, _parse_age(last) + 1 if last else math.inf

    def create_tagger(self) -> GermanTagger:
        """Create the tagger for untagged German words."""
        model = Path(self.model) if self.model else None
        return make_tagger("stanza" if self.tagger == "stanza" else "hanta", model=model)

    def is_step_enabled(self, step: str) -> bool:
        """Return whether the cleaning step named `step` runs."""
        if self.tagset == "words" and step in _TAG_ONLY_STEPS and not self.clean:
            return False
        return step not in self.skip and (self.clean is not False or step == "codes")


def _parse_age(age: str) -> int:
    match = _AGE.fullmatch(age.lower())
    if not match:
        remedy = "Write a range such as '2;0-2;6' or 2y-2y6m, or months: 24-30."
        raise InputError(f"{age} is not an age", remedy, code="invalid-argument")
    return 12 * int(match["years"] or 0) + int(match["extra_months"] or match["months"] or 0)


def check_tagger(name: str, model: str | Path | None, choices: Sequence[str]) -> None:
    """Raise unless `name` is in `choices`, and `model` is None or the tagger is stanza."""
    check_choice("tagger", name, choices)
    if model is not None and name != "stanza":
        cause = f"the tagger {name} takes no model, got {model}"
        raise InputError(cause, "Add --tagger stanza.", code="conflicting-options")
