"""Diagnosis of syntax errors from the text at which the parser stopped."""

import re
import unicodedata

from satzbau.core import suggest

ARROW = r"(?:[-–—−]{1,3}>|::?=|=+>|[→⟶⇒⟹➔➝➞\uf0e0])"
_EXAMPLE = "NP -> ART NN"
_FEATURE_USAGE = "Write them directly after a name, and close them on the same line: NP[case=nom]"
_DIRECTIVE_USAGE = {
    "include": 'one file name, as in %include "core.cfg"',
    "terminals": "names with spaces between them, as in %terminals ART NN",
    "start": "one name, as in %start S",
    "remove": "a rule or a left side, as in %remove NP -> ART NN",
    "replace": 'the name of your copy of a shipped file, as in %replace "phrases.cfg"',
    "alias": "a name and the text that it stands for, as in %alias PRP_2 PRP$",
    "feature": "a feature and its values, as in %feature num sg pl",
    "erase": "nothing, to erase all features, or some of them, as in %erase case",
    "restore": "nothing",
    "helper": "a name and the shorthand that it stands for, as in %helper ADJA_plus ADJA+",
}
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|[‘’‚“”„][^‘’“”]*[‘’“”]|\$\(|#.*""")
_APOSTROPHE = re.compile(r"(?<![^\s(|>])'(\w+(')\w*)'(?![^\s)|?*+\[])")

# Rows of (regex, cause, remedy). The first regex that matches at the error position applies.
_GENERAL_DIAGNOSES = [
    (r"\{\\rtf", "this is rich text, not plain text", "Save the file as plain text."),
    (r"<{7}|={7}|>{7}", "unresolved merge conflict", "Keep one version, and remove the markers."),
    (r"//|/\*|;\s*\w|--\s", "a comment starts with #", "Replace this marker with #."),
    (r"<[\w -]+>", "names take no angle brackets", f"Write a rule as {_EXAMPLE}"),
    (r"\\", "a backslash joins lines only at a line's very end", "Remove it, or what follows it."),
    (r"\[\s*\w+\s*=|\[[-+][^\W\d]", "these features cannot be read", _FEATURE_USAGE),
]
_RHS_DIAGNOSES = [
    (ARROW, "this rule has a second arrow", "Start each rule on a line of its own."),
    (r"""['"‘’‚“”„]""", "this quote is never closed", "Close it, on the same line: 'word'"),
    (r"\)", "this parenthesis closes nothing", "Remove it, or add the opening one."),
    (r"\[\s*[-+.,\d]", "this is not a probability", "Write a number from 0 to 1, as in [0.25]."),
    (r"[\[\]]", "square brackets are only for probabilities", "Write an optional part as (A B)?"),
    (r"[{}]", "braces are not part of this notation", "Write a choice as (A | B), a repeat as A*."),
    (r",", "symbols take no commas", "Put a space between symbols, or quote a terminal: ','"),
    (r"[.;]\s*(#|$)", "a rule ends with its line", "Remove this mark, or quote it as a terminal."),
    (r"[∅Ø]", "an empty rule has nothing after its arrow", "Remove this sign."),
    (r"%", "a comment starts with #", "Write # here. A directive needs a line of its own."),
]


def diagnose_syntax_error(text: str, position: int) -> tuple[int, str, str]:
    """Return the offset, cause and remedy of the syntax error detected at offset `position`."""
    start = text.rfind("\n", 0, position) + 1
    line = text[start : text.index("\n", position)]
    before, rest = line[: position - start], line[position - start :]
    if line.lstrip().startswith("%"):
        return position, *_diagnose_directive(line)
    if diagnosis := _match_diagnosis(_GENERAL_DIAGNOSES, rest):
        return position, *diagnosis
    if not before.strip() and not text[:start].rstrip(" \t\n").endswith("\\"):
        offset, cause, remedy = _diagnose_lhs(rest)
        return position + offset, cause, remedy
    if apostrophe := _APOSTROPHE.search(line.partition("#")[0]):
        cause = "this apostrophe closes the quote"
        return start + apostrophe.start(2), cause, f'Use double quotes: "{apostrophe[1]}"'
    if not rest.strip() or rest.startswith("#"):
        position = start + _find_unclosed_parenthesis(before)
        cause = "a parenthesis is still open at the end of this line"
        return position, cause, "Close it, or start the next line with |."
    diagnosis = _diagnose_prime(before, rest) or _match_diagnosis(_RHS_DIAGNOSES, rest)
    return position, *(diagnosis or _diagnose_character(rest[0]))


def _match_diagnosis(table: list[tuple[str, str, str]], rest: str) -> tuple[str, str] | None:
    return next(((cause, remedy) for regex, cause, remedy in table if re.match(regex, rest)), None)


def _diagnose_directive(line: str) -> tuple[str, str]:
    keyword = re.findall(r"% *(\w*)", line)[0]
    if keyword in _DIRECTIVE_USAGE:
        return f"%{keyword} cannot be read", f"It takes {_DIRECTIVE_USAGE[keyword]}"
    known = ["%include", "%terminals", "%start", "%remove", "%replace", "%feature", "%erase"]
    known.append("%restore")
    remedy = suggest(f"%{keyword}", known) or f"There are {', '.join(known)}; # starts a comment."
    return f"there is no directive %{keyword}", remedy


def _diagnose_lhs(line: str) -> tuple[int, str, str]:
    """Return the offset in `line`, cause and remedy of an error before the arrow."""
    name, space = re.findall(r"^([\w/][\w/^<>-]*|)(\s*)", line)[0]
    offset = len(name + space)
    rest = line[offset:]
    if line.startswith("|"):
        return 0, "this | has no rule above it", f"Start with a left side: {_EXAMPLE}"
    if re.match(ARROW, line):
        return 0, "this rule has no left side", "Name one, or write | to continue the rule above."
    if _QUOTED.match(line) and re.search(ARROW, line):
        return 0, "a terminal cannot be a left side", "Write a name without quotes there."
    if diagnosis := _diagnose_prime(name + space, rest) or _match_diagnosis(
        _GENERAL_DIAGNOSES, rest
    ):
        return offset, *diagnosis
    if rest and not (rest[0].isprintable() and rest[0].strip()):
        return offset, *_diagnose_character(rest[0])
    if re.match(r"- >|[:=>]|[-–—]", rest):
        return offset, "this is not an arrow", f"Write ->, as in {_EXAMPLE}"
    if re.search(ARROW, rest.partition("#")[0]):
        remedy = "Write a single name of letters, digits, _ and -. A .lt file allows any name."
        return offset, "the left side must be one name", remedy
    remedy = f"Write a rule as {_EXAMPLE}. To continue the rule above, start the line with |."
    return offset, "the arrow is missing", remedy


def _diagnose_prime(before: str, rest: str) -> tuple[str, str] | None:
    """Detect a name with a prime, such as X-bar theory's N'."""
    if before[-1:].isalnum() and re.match(r"['’′″]+(?!\w)", rest):
        return "a name cannot contain a prime, which opens a terminal", "Write N_bar for N'."
    return None


def _diagnose_character(character: str) -> tuple[str, str]:
    if character.isprintable():
        return f"{character} is not allowed here", f"If it is a terminal, quote it: '{character}'"
    name = unicodedata.name(character, "a control character").lower()
    return f"there is an invisible character here (U+{ord(character):04X}, {name})", "Delete it."


def _find_unclosed_parenthesis(line: str) -> int:
    """Return the offset of the last unclosed `(`, or the line's end if it is on an earlier line."""
    open_positions: list[int] = []
    for match in re.finditer(f"{_QUOTED.pattern}|[()]", line):
        if match[0] == "(":
            open_positions.append(match.start())
        elif match[0] == ")" and open_positions:
            open_positions.pop()
    return open_positions[-1] if open_positions else len(line.rstrip())
