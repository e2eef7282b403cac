"""The parser for corrections files and the tagger's rules; docs/tagging.md describes the syntax."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from satzbau.core import InputError, suggest
from satzbau.core.tagging.german.data_files import read_words
from satzbau.core.tagging.german.stts import STTS_TAGSET
from satzbau.core.tagging.patterns import AllOf, AnyOf, Element, Not, OneOf, Pattern, Predicate
from satzbau.core.tagging.readings import split_readings
from satzbau.core.tagging.tagset import COMMA_TAG, Tagset
from satzbau.core.textio import format_location

_ITEM = re.compile(r'(?:"[^"\s]+"|[^\s#])+|#.*')
_ARROW = re.compile(r"-+>|=>|→")
_READINGS = re.compile(r"(?<=\S)\[[^][]*=[^][]*\]")
_EXAMPLE = "Write, for example: Wauwau -> NN   or   [das] ist -> PDS"
_MAX_REPETITIONS = 50
"""The maximum number of tokens that `...` and `( )*` span."""
_ANY_TOKEN = Not(OneOf("tag", frozenset({""})))  # a boundary has the empty tag


class TagRule(NamedTuple):
    """Assign `tag` to the target of `pattern`, unless one of `exceptions` matches there too."""

    pattern: Pattern
    tag: str
    exceptions: list[Pattern]
    location: str = ""
    """The file's name and the line number."""
    readings: str = ""
    """The readings to assign with the tag, as in `NN[gen=m]`, or "" for the word's own."""


def parse_rules(text: str, path: str | Path, tagset: Tagset = STTS_TAGSET) -> list[TagRule]:
    """Parse the content of a corrections file. `path` is used in error messages."""
    parser = _Parser(tagset)
    for line_number, line in enumerate(text.split("\n"), 1):
        code = _READINGS.sub(lambda match: "".join(match[0].split()), _ARROW.sub(" -> ", line))
        items = [item for item in _ITEM.findall(code) if item[0] != "#"]
        try:
            if items:
                parser.location = format_location(str(path), line_number)
                parser.parse_line(items)
        except InputError as error:
            error.path, error.line, error.text = path, line_number, line
            raise
    return parser.rules


def quote_word(word: str, tagset: Tagset) -> str:
    """Return `word`, in quotes if a rule would otherwise not read it as a literal."""
    is_plain = word.isalpha() and not _has_tag_shape(word, tagset) and word != "unless"
    return word if is_plain or word in (",", ".", "?") else f'"{word}"'


class _Parser:
    def __init__(self, tagset: Tagset) -> None:
        self._tagset = tagset
        self.rules: list[TagRule] = []
        self.location = ""
        self._classes = {"@name": [OneOf("word", read_words("names.txt"))]}

    def parse_line(self, items: list[str]) -> None:
        if items[0].startswith("@") and items[1:2] == ["="]:
            if any(re.match("!.", part) for item in items[2:] for part in item.split("|")):
                remedy = f"List the words, and write !{items[0]} where the class is used."
                raise _make_syntax_error("a class definition cannot contain !", remedy)
            self._classes[items[0]] = self._parse_alternatives("|".join(items[2:]))
        elif items[0] == "unless":
            if not self.rules:
                raise _make_syntax_error("there is no rule above this exception")
            self.rules[-1].exceptions.append(self._parse_pattern(items[1:]))
        elif len(items) == 2 and "->" not in items and self._tagset.normalise_tag(items[1]):
            self.parse_line([items[0], "->", items[1]])
        elif len(items) < 3 or items[-2] != "->" or items.count("->") > 1:
            raise _make_syntax_error("a correction is a word, then ->, then one tag")
        else:
            text, readings = split_readings(items[-1])
            pattern, tag = self._parse_pattern(items[:-2]), _parse_tag(text, self._tagset)
            self.rules.append(TagRule(pattern, tag, [], self.location, readings))

    def _parse_pattern(self, items: list[str]) -> Pattern:
        targets = [i for i, item in enumerate(items) if item[0] == "[" and item[-1] == "]"]
        if len(items) == 1 and not targets:
            (item,) = items
            if item.isalpha() and item.isupper() and not self._tagset.normalise_tag(item):
                item = quote_word(item, self._tagset)  # an acronym
            return self._parse_pattern([f"[{item}]"])
        if len(targets) != 1:
            raise _make_syntax_error("put exactly one target word in square brackets")
        index = targets[0]
        return Pattern(
            self._parse_predicate(items[index][1:-1] or "_"),
            tuple(map(self._parse_element, reversed(items[:index]))),
            tuple(map(self._parse_element, items[index + 1 :])),
        )

    def _parse_element(self, item: str) -> Element:
        if group := re.fullmatch(r"\((.+)\)(\*?)", "(_)*" if item in ("...", "…") else item):
            max_count = _MAX_REPETITIONS if group[2] else 1
            return Element(self._parse_predicate(group[1]), optional=True, max_count=max_count)
        return Element(self._parse_predicate(item))

    def _parse_predicate(self, item: str) -> Predicate:
        if item == "_":
            return _ANY_TOKEN
        conjuncts: list[Predicate] = []
        for text in _split_outside_quotes(item, "/"):
            alternatives = self._parse_alternatives(text)
            union = AnyOf(tuple(alternatives)) if len(alternatives) > 1 else alternatives[0]
            conjuncts.append(Not(union) if re.match("!.", text) else union)
        return AllOf(tuple(conjuncts)) if len(conjuncts) > 1 else conjuncts[0]

    def _parse_alternatives(self, text: str) -> list[OneOf]:
        parts = _split_outside_quotes(re.sub("^!(?=.)", "", text), "|")
        if any(re.match("!.", part) for part in parts):
            remedy = "Write !a|b for neither a nor b."
            raise _make_syntax_error("! must precede the whole list of alternatives", remedy)
        return _merge_alternatives(atom for part in parts for atom in self._expand_class(part))

    def _expand_class(self, text: str) -> list[OneOf]:
        if text.startswith("@") and text not in self._classes:
            remedy = suggest(text, self._classes) or f"Define it above: {text} = word word"
            raise InputError(f"the class {text} is not defined", remedy, code="undefined-class")
        return self._classes.get(text) or [_parse_atom(text, self._tagset)]


def _merge_alternatives(alternatives: Iterable[OneOf]) -> list[OneOf]:
    """Return the disjunction of `alternatives` as one predicate per attribute."""
    groups = defaultdict(list)
    for alternative in alternatives:
        groups[alternative.attribute].append(alternative)
    merged = []
    for attribute, group in groups.items():
        values = frozenset(value for alternative in group for value in alternative.values)
        regex = "|".join(alternative.regex.pattern for alternative in group if alternative.regex)
        merged.append(OneOf(attribute, values, re.compile(regex) if regex else None))
    return merged


def _parse_atom(text: str, tagset: Tagset) -> OneOf:
    if re.fullmatch(r'".+"', text):
        return OneOf("spelling", frozenset({text[1:-1]}))
    if text in ("^", "$"):
        return OneOf("tag", frozenset({"", "$."}))
    if text.startswith("~"):
        return OneOf("possible_tag", _expand_tag_glob(text[1:], tagset))
    if _has_tag_shape(text, tagset):
        return OneOf("tag", _expand_tag_glob(text, tagset))
    if re.fullmatch(r"-\w+", text):
        return OneOf("word", regex=re.compile(f".*{text[1:].casefold()}"))
    if not text or re.search(r'[][()*"„“”]', text):
        raise _make_syntax_error(
            f"{text or 'an empty alternative'} is not a word or a tag",
            'Brackets hold one word and no spaces. Put a word with symbols in "quotes".',
        )
    if text != text.lower():
        return OneOf("spelling", frozenset({text}))
    return OneOf("word", frozenset({text.casefold()}))


def _split_outside_quotes(text: str, separator: str) -> list[str]:
    return re.split(rf'[{separator}](?=(?:[^"]*"[^"]*")*[^"]*$)', text)


def _has_tag_shape(text: str, tagset: Tagset) -> bool:
    if text.endswith("*") and any(tag.startswith(text[:-1] or "*") for tag in tagset.tags):
        return True
    if text in tagset.descriptions:
        return any(map(str.isalpha, text)) or text[0] == "$"
    return bool(re.fullmatch(r"[A-Z]{2,}|[A-Z]+\*|\$[,.(]", text))


def _expand_tag_glob(text: str, tagset: Tagset) -> frozenset[str]:
    tags = [tag for tag in tagset.tags if tag.startswith(text[:-1])] if text.endswith("*") else []
    return frozenset(tags or [_parse_tag(text, tagset, f'If it is a word, write "{text}".')])


def _parse_tag(text: str, tagset: Tagset, hint: str = "") -> str:
    if tag := text if text in (COMMA_TAG, "$.") else tagset.normalise_tag(text):
        return tag
    cause = f"{text} is not one of the {tagset.title.removeprefix('the ')}"
    remedy = f"{suggest(text, tagset.tags)} {hint}".strip()
    raise InputError(cause, remedy, code="unknown-tag")


def _make_syntax_error(cause: str, remedy: str = _EXAMPLE) -> InputError:
    return InputError(cause, remedy, code="correction-syntax")
