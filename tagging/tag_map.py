"""Tag maps: files that rename or merge tags."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from satzbau.core import InputError
from satzbau.core.corpora import Column
from satzbau.core.tagging.filter_statistics import PreparationOutput
from satzbau.core.tagging.tagset import COMMA_TAG
from satzbau.core.tagging.tagsets import MAPPED, list_known_tags
from satzbau.core.textio import read_text

_ARROW = re.compile(r"\s*(?:-+>|=>|→)\s*")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|\w.*)?$")
_EXAMPLE = "Write, for example: NN NNS -> N   or   VB* -> V   or two columns: NN N"


class TagMap(NamedTuple):
    """The new name of each listed tag, and of each tag that begins with a listed prefix."""

    names: dict[str, str]
    prefixes: dict[str, str]

    def rename_tags(self, tags: Iterable[str]) -> dict[str, str]:
        """Return the new name of each of `tags` that has one. The most specific entry applies."""
        renamed = {}
        for tag in filter(None, tags):
            if tag in self.names:
                renamed[tag] = self.names[tag]
            elif prefixes := [prefix for prefix in self.prefixes if tag.startswith(prefix)]:
                renamed[tag] = self.prefixes[max(prefixes, key=len)]
        return renamed

    def apply(self, tags: Column) -> Column:
        """Return the column `tags` with the new names."""
        names = self.rename_tags(set(tags.values) - {COMMA_TAG})
        return tags.map(lambda tag: names.get(tag, tag))

    def list_source_tags(self, terminals: Iterable[str]) -> set[str]:
        """Return the tags that the corpus must have for the map to give `terminals`."""
        new_names = {*self.names.values(), *self.prefixes.values()}
        expanded = (tag for prefix in self.prefixes for tag in list_known_tags(prefix))
        return {*(set(terminals) - new_names), *self.names, *expanded}


def apply_tag_map(prepared: PreparationOutput, tag_map: TagMap) -> PreparationOutput:
    """Rename the tags of `prepared`. The old tags remain as an annotation."""
    corpus, tagset = prepared.corpus, prepared.tagset
    names = tag_map.rename_tags(set(corpus.tags.drop_unused_values().values) - {COMMA_TAG})
    if not names:
        note = f"--tag-map has no effect: it names none of the terminals, which are {tagset.title}."
        return replace(prepared, notes=(*prepared.notes, note))
    tags = tag_map.apply(corpus.tags)
    if not corpus.has_words and tagset.name != "words":
        corpus = replace(corpus, words=tags)
    elif corpus.annotations.keys() <= {"readings"} and tagset.name != "words":
        corpus = corpus.annotate(xpos=corpus.tags)
    verbs = {names.get(tag, tag) for tag in tagset.finite_verbs}.intersection(tags.values)
    properties = prepared.properties | {"tagset": MAPPED, "finite_verbs": " ".join(sorted(verbs))}
    return replace(prepared, corpus=replace(corpus, tags=tags), properties=properties)


def read_tag_map(path: Path) -> TagMap:
    """Read lines of the form `OLD OLD -> NEW`, or two columns `OLD NEW`."""
    tag_map = TagMap({}, {})
    for line_number, line in enumerate(read_text(path).split("\n"), 1):
        if not (content := _COMMENT.sub("", line).strip()):
            continue
        sides = _ARROW.split(content)
        if len(sides) == 1:
            sides = content.split() if len(content.split()) > 1 else re.split("[,;]", content)
        if len(sides) != 2 or not sides[0] or len(sides[1].split()) != 1:
            cause = "a line of a tag map is one or more tags, then ->, then one new name"
            raise InputError(
                cause, _EXAMPLE, code="tag-map-syntax", path=path, line=line_number, text=line
            )
        for tag in re.split(r"(?<=\w)[,|]\s*(?=\w)|\s+", sides[0]):
            entries = tag_map.prefixes if tag.endswith("*") else tag_map.names
            if (previous := entries.setdefault(tag.removesuffix("*"), sides[1])) != sides[1]:
                cause, remedy = f"{tag} is already mapped to {previous}", "Keep one of the lines."
                raise InputError(
                    cause, remedy, code="tag-map-syntax", path=path, line=line_number, text=line
                )
    if not any(tag_map):
        raise InputError("the tag map has no entry", _EXAMPLE, code="tag-map-syntax", path=path)
    return tag_map
