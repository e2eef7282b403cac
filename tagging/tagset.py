"""The `Tagset` type: what the rest of the program needs to know about a set of tags."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

COMMA_TAG = "$,"
"""The tag of a comma in a prepared corpus of any tagset. `Tagset.comma` is its terminal."""


@dataclass(frozen=True, repr=False)
class Tagset:
    """A set of tags.

    Attributes:
        name: The value of `--tagset` that selects it.
        title: The name that messages use, such as `Penn Treebank tags`.
        descriptions: The meaning of each tag, or "" if it is unknown.
        aliases: Other spellings, each with its tag.
        punctuation: The tags of punctuation marks.
        finite_verbs: The tags of finite verbs, or of all verbs if the tags do not show finiteness.
        nouns: The tags of common and proper nouns.
        universal: For each tag, its Universal POS tag and the features that it implies, separated
            by a tab.
        comma: The terminal of a comma.
        terminators: The terminals of `.`, `?` and `!` at the end of an utterance.
    """

    name: str
    title: str
    descriptions: Mapping[str, str] = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    punctuation: frozenset[str] = frozenset()
    finite_verbs: frozenset[str] = frozenset()
    nouns: frozenset[str] = frozenset()
    universal: Mapping[str, str] = field(default_factory=dict)
    comma: str = COMMA_TAG
    terminators: tuple[str, str, str] = ("$.", "$?", "$!")

    def __repr__(self) -> str:
        return f"<tagset {self.name}: {self.title}>"

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self.descriptions)

    def normalise_tag(self, text: str) -> str | None:
        """Return the tag that `text` spells, in any case or as an alias; None if there is none."""
        for spelling in (text, text.upper(), text.lower()):
            if spelling in self.descriptions:
                return spelling
            if spelling in self.aliases:
                return self.aliases[spelling]
        return None

    def add_tags(self, tags: Iterable[str]) -> Self:
        """Return a tagset that also has `tags`, without descriptions."""
        added = {tag: "" for tag in sorted(tags) if tag and tag not in self.descriptions}
        added.pop(COMMA_TAG, None)
        return replace(self, descriptions={**self.descriptions, **added}) if added else self
