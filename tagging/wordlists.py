"""The parser for word lists, the data of the cleaning steps; docs/corpora.md has the syntax."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from satzbau.core import InputError, suggest
from satzbau.core.tagging.patterns import Element, Not, OneOf, Pattern
from satzbau.core.textio import read_text

_SHIPPED_DIRECTORY = Path(__file__).parent / "german" / "words"
_RULE_SECTIONS = ("colloquial", "fillers", "tag-questions")
_WORD_SECTIONS = ("german", "foreign", "not-umlauts")
_SECTIONS = (*_RULE_SECTIONS, *_WORD_SECTIONS, "classes", "forms")
_CLASS = re.compile(r"\{([^{}]*)\}(.*)")
_SPELLING = re.compile(r"\*?([^\s{}\[\]()*+|/=!]\+?)*\*?")
_ELLIPSIS = Element(Not(OneOf("word", frozenset(",$?"))), optional=True, max_count=12)


def fold_word(word: str) -> str:
    """Return the form in which words are compared: lower case, ss for ß, ASCII apostrophes."""
    folded = word.casefold()
    return folded if folded.isalpha() else re.sub("[’‘´`]", "'", folded)


class RewriteRule(NamedTuple):
    """Replace the target of `pattern` by the words of `replacement`, which may be empty.

    A `*` in `replacement` stands for the target without its last `suffix_length` letters.
    """

    pattern: Pattern
    replacement: tuple[str, ...]
    suffix_length: int


class WordLists(NamedTuple):
    """The rules and the word sets by section, and the inflected forms for `--split` by lemma."""

    rules: dict[str, list[RewriteRule]]
    words: dict[str, OneOf]
    forms: dict[str, list[str]]


class _Line(NamedTuple):
    path: Path
    line_number: int
    text: str

    def make_error(self, cause: str, remedy: str, code: str = "word-list-syntax") -> InputError:
        path, line_number, text = self
        return InputError(cause, remedy, code=code, path=path, line=line_number, text=text)


def read_word_lists(user_paths: Sequence[str | Path] = ()) -> WordLists:
    """Read the shipped word lists and the user's.

    Args:
        user_paths: Additional word list files. Their rules take precedence.
    """
    sections: dict[str, list[_Line]] = defaultdict(list)
    for path in (*map(Path, user_paths), *sorted(_SHIPPED_DIRECTORY.glob("*.txt"))):
        for section, line in _read_lines(path):
            sections[section].append(line)
    classes = _parse_definitions(sections["classes"])
    lists = WordLists({}, {}, _parse_definitions(sections["forms"]))
    for name in _RULE_SECTIONS:
        lists.rules[name] = [r for line in sections[name] for r in _parse_rule(line, name, classes)]
    for name in _WORD_SECTIONS:
        spellings = [(word, line) for line in sections[name] for word in _split_words(line.text)]
        lists.words[name] = _compile_spellings(spellings)
    return lists


def _read_lines(path: Path) -> Iterator[tuple[str, _Line]]:
    """Yield each content line of a word list file with the name of its section."""
    section, choices = None, f"Choose from: {', '.join(_SECTIONS)}."
    for line_number, text in enumerate(read_text(path).split("\n"), 1):
        line = _Line(path, line_number, text.partition("#")[0].strip().replace("…", "..."))
        if line.text.startswith("["):
            section = line.text.strip("[] ").lower().replace(" ", "-").replace("_", "-")
            if section not in _SECTIONS:
                remedy = f"{suggest(section, _SECTIONS)} {choices}".strip()
                raise line.make_error(f"unknown section {line.text}", remedy)
        elif line.text:
            if section is None:
                remedy = f"Put a heading such as [fillers] above it. {choices}"
                raise line.make_error("this line is outside any section", remedy)
            yield section, line


def _split_words(text: str) -> list[str]:
    return fold_word(text).replace("|", " ").split()


def _parse_definitions(lines: list[_Line]) -> dict[str, list[str]]:
    definitions: dict[str, list[str]] = {}
    for line in lines:
        name, _, members = line.text.partition("=")
        if len(name.split()) != 1 or not members.strip():
            raise line.make_error("invalid definition", "Write: name = word word word")
        definitions.setdefault(name.strip(), []).extend(_split_words(members))
    return definitions


def _parse_rule(line: _Line, section: str, classes: dict[str, list[str]]) -> Iterator[RewriteRule]:
    """Yield one rule per target word of `line`; the other target words become its context."""
    change, _, context_text = re.sub(r"\s*\|\s*", "|", line.text).partition("/")
    old, _, new = change.partition("=")
    targets, replacement, context = old.split(), tuple(new.split()), context_text.split() or ["_"]
    if not targets or context.count("_") != 1 or "=" in new + context_text:
        raise line.make_error("invalid rule", "Write: word = replacement / before _ after")
    if section == "colloquial" and not replacement:
        raise line.make_error("this rule has no replacement", "Write, for example: isses = ist es")
    if section != "colloquial" and replacement not in ((), ("*",), tuple(targets)):
        raise line.make_error(f"[{section}] only removes words", "Replace them in [colloquial].")
    if any(re.fullmatch(r"\w+,", target) for target in targets):
        raise line.make_error("commas do not separate words here", "Put each on its own line.")
    first = context.index("_")
    items = (*context[:first], *targets, *context[first + 1 :])
    word_sets = [_parse_item(item.removeprefix("!"), line, classes) for item in items]
    predicates = [Not(s) if t[0] == "!" else s for t, s in zip(items, word_sets, strict=True)]
    pairs = zip(word_sets, predicates, strict=True)
    elements = tuple(_ELLIPSIS if "..." in words.values else Element(p) for words, p in pairs)
    for index, target in enumerate(targets, first):
        suffix_length = len(re.split(r"[*}]", target)[-1]) if re.search(r"[*}]", target) else 0
        pattern = Pattern(predicates[index], elements[:index][::-1], elements[index + 1 :])
        yield RewriteRule(pattern, replacement if index == first else (), suffix_length)


def _parse_item(text: str, line: _Line, classes: dict[str, list[str]]) -> OneOf:
    spellings = []
    for alternative in text.split("|"):
        if not (match := _CLASS.fullmatch(alternative)):
            spellings.append(fold_word(alternative))
        elif match[1] in classes:
            spellings += [member + fold_word(match[2]) for member in classes[match[1]]]
        else:
            remedy = suggest(match[1], classes) or "Define it under [classes]."
            raise line.make_error(f"the class {match[1]} is not defined", remedy, "undefined-class")
    return _compile_spellings([(spelling, line) for spelling in spellings])


def _compile_spellings(spellings: list[tuple[str, _Line]]) -> OneOf:
    words, regexes = set(), []
    for spelling, line in spellings:
        if not spelling or not _SPELLING.fullmatch(spelling):
            remedy = "A * is allowed at either end of a word, and a + after a letter."
            raise line.make_error(f"{spelling or 'an empty alternative'} is not a word", remedy)
        if "*" in spelling or "+" in spelling:
            # A lone * matches any word, but neither a comma nor a boundary.
            wildcard = r"\w.*" if spelling == "*" else ".*"
            regexes.append(re.escape(spelling).replace(r"\*", wildcard).replace(r"\+", "+"))
        else:
            words.add(spelling)
    if "$" in words or "^" in words:
        words |= {"$", "?"}
    return OneOf("word", frozenset(words), re.compile("|".join(regexes)) if regexes else None)
