"""Enumeration of the words that a lark terminal matches."""

import re
from collections import deque

from lark.lexer import Pattern, PatternStr

from satzbau.core.grammars.lark_writer import WORD_END
from satzbau.core.grammars.limits import MAX_LARK_TERMINAL_ATOMS

_LITERAL = r"[^\\.^$*+?{}\[\]|()]|\\[^A-Za-z0-9]"
_TOKEN = re.compile(rf"(?s)(?:(?:{_LITERAL})(?!\?))+|{_LITERAL}|\(\?i?:|\[\w+\]|.")


class _UnsupportedPatternError(Exception):
    """The pattern has a repetition or a wildcard, or matches too many words."""


def list_words(pattern: Pattern) -> list[str]:
    """Return the words of a pattern of literals, choices and optional parts; else return []."""
    if isinstance(pattern, PatternStr):
        return [pattern.value]
    tokens = deque(_TOKEN.findall(pattern.value.removesuffix(WORD_END).removesuffix(r"\b")))
    try:
        return _read_choice(tokens)
    except _UnsupportedPatternError, RecursionError:
        return []


def _read_choice(tokens: deque[str]) -> list[str]:
    """Consume `tokens` up to and including the parenthesis that closes the current group."""
    words, prefixes = list[str](), [""]
    while tokens and (token := tokens.popleft()) != ")":
        if token == "|":
            words += prefixes
            prefixes = [""]
            continue
        if token.startswith("("):
            parts = _read_choice(tokens)
        elif token.startswith("[") and len(token) > 1:
            parts = list(token[1:-1])
        elif re.match(_LITERAL, token):
            parts = [re.sub(r"(?s)\\(.)", r"\1", token)]
        else:
            raise _UnsupportedPatternError
        if tokens and tokens[0] == "?":
            tokens.popleft()
            parts.append("")
        if len(words) + len(prefixes) * len(parts) > MAX_LARK_TERMINAL_ATOMS:
            raise _UnsupportedPatternError
        prefixes = [prefix + part for prefix in prefixes for part in parts]
    return list(dict.fromkeys(words + prefixes))
