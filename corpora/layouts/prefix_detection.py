"""Detection of line numbers, time stamps and speaker labels in a sample of lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from satzbau.core import InputError
from satzbau.core.corpora.layouts import tagged
from satzbau.core.corpora.layouts.prefixes import (
    LABEL_STYLES,
    METADATA_LABELS,
    ParsedLine,
    PrefixFormat,
)
from satzbau.core.corpora.layouts.turns import (
    is_comment_line,
)
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.roles import normalise_role

_CODE = re.compile(r"[A-ZÄÖÜ]{1,4}[ _]?\d{0,2}|(?i:spk|speaker|sprecher(?:in)?|person)[ _]?\w{1,2}")
# Spares a pass over the sample for the label styles that cannot occur in it.
_REQUIRED_CHARACTERS = {
    "colon": ":：",
    "tab": "\t;|",
    "bracket": "[<(",
    "dash": "-–—",
    "heading": ":",
}
_MAX_SPEAKER_COUNT = 40


def make_ambiguity_error(document: Document, finding: str, **candidates: str) -> InputError:
    """Build the error for `finding`. `candidates` maps each layout name to its condition."""
    options = (f"--layout {name} if {meaning}" for name, meaning in candidates.items())
    cause = f"the layout is ambiguous: {finding}"
    return document.make_error(cause, f"Pass {', or '.join(options)}.", "ambiguous-layout")


def detect_prefixes(
    lines: Sequence[str], requested: str | None, document: Document
) -> PrefixFormat | None:
    """Return the prefixes that the lines have, or None for plain text."""
    lines = [line for line in lines if not is_comment_line(line)]
    permissive = PrefixFormat(has_numbers=True, has_bare_numbers=True, has_bare_times=True)
    parsed_lines = list(map(permissive.parse_line, lines))
    time_count = sum(parsed.has_time for parsed in parsed_lines)
    numbers = [parsed.number for parsed in parsed_lines if parsed.number]
    is_sequence = _is_number_sequence(numbers, len(lines))
    is_numbered = is_sequence or (bool(requested) and len(numbers) > len(lines) / 2)
    prefixes = PrefixFormat(
        has_numbers=is_numbered,
        has_bare_numbers=is_numbered and sum(map(str.isdecimal, numbers)) >= len(numbers) / 2,
        has_bare_times=time_count >= max(2, len(lines) / 3) or requested == "numbered",
    )
    if requested == "numbered":
        return prefixes
    label_count, style = find_label_style(lines, permissive)
    if style or requested:
        # A number or time before a label is never a word.
        labelled = replace(permissive, label_style=style or "colon")
        turns = [parsed for parsed in map(labelled.parse_line, lines) if parsed.label]
        has_numbers = is_numbered or sum(bool(turn.number) for turn in turns) > len(turns) / 2
        has_times = prefixes.has_bare_times or any(turn.has_time for turn in turns)
        return PrefixFormat(has_numbers, has_numbers, has_times, style or "colon")
    if label_count:
        candidates = {
            "speakers": "that is a speaker's name",
            "lines": "it is part of the utterance",
        }
        raise make_ambiguity_error(document, "lines start with a word and a colon", **candidates)
    marked_count = sum(bool(x.number or x.has_time) for x in map(prefixes.parse_line, lines))
    if is_numbered or marked_count > len(lines) / 3:
        return prefixes
    if len(numbers) >= max(4, 0.8 * len(lines)):
        raise make_ambiguity_error(
            document,
            "the lines start with numbers that are not in order",
            numbered="they identify the lines",
            counted="they are frequencies",
            lines="they are words",
        )
    return None


def _is_number_sequence(numbers: Sequence[str], line_count: int) -> bool:
    """Return whether `numbers` count lines: with a constant step, or ascending on most lines."""
    values = [int(re.sub(r"\D", "", number)[:18] or 0) for number in numbers]
    steps = [second - first for first, second in pairwise(values)]
    if not steps:
        return line_count == 1 and numbers == ["1."]
    step, step_count = Counter(steps).most_common(1)[0]
    is_frequent = len(values) >= line_count / 2
    if step_count >= 0.7 * len(steps) and step in (1, 5, 10):
        return is_frequent or (len(values) >= 3 and len(values) >= line_count / 12)
    is_ascending = sum(step > 0 for step in steps) >= 0.8 * len(steps)
    is_dotted = not any(map(str.isdecimal, numbers))
    return is_frequent and is_ascending and len(values) >= (3 if is_dotted else 8)


def find_label_style(lines: Sequence[str], prefixes: PrefixFormat) -> tuple[int, str]:
    """Return the number of labels and their style. The style is "" if they may be words."""
    doubtful_count, candidates = 0, []
    text = "\n".join(lines)
    for style in LABEL_STYLES:
        if style in _REQUIRED_CHARACTERS and not any(
            c in text for c in _REQUIRED_CHARACTERS[style]
        ):
            continue
        parsed_lines = map(replace(prefixes, label_style=style).parse_line, lines)
        turns = [x for x in parsed_lines if x.label and x.label.lower() not in METADATA_LABELS]
        if _are_speakers(turns, style, len(lines)):
            candidates.append((len(turns), style))
        elif style == "colon":
            names = Counter(turn.label for turn in turns if turn.label.istitle())
            recurring = [count for count in names.values() if count > 1]
            is_dialogue = len(recurring) > 1 and sum(recurring) >= len(lines) / 5
            if is_dialogue or names.total() >= max(2, 0.8 * len(lines)):
                doubtful_count = names.total()
    return max(candidates, key=lambda candidate: candidate[0], default=(doubtful_count, ""))


def _are_speakers(turns: Sequence[ParsedLine], style: str, line_count: int) -> bool:
    """Return whether the labels of `turns` are speakers, by their names and their frequency."""
    counts = Counter(turn.label for turn in turns)
    roles = {label: count for label, count in counts.items() if normalise_role("", label)}
    recurring = {label: count for label, count in counts.items() if count > 1}
    is_prefixed = sum(bool(turn.number or turn.has_time) for turn in turns) > len(turns) / 2

    def get_ratio(labels: dict[str, int]) -> float:
        return sum(labels.values()) / max(line_count, 1)

    if len(recurring) > _MAX_SPEAKER_COUNT:
        return False
    match style:
        case "name":
            return len(roles) > 1 and get_ratio(roles) >= 0.6 and (is_prefixed or line_count >= 50)
        case "play":
            has_speech = get_ratio(counts) < 0.7 or any(turn.text for turn in turns)
            return has_speech and len(roles) > 1 and get_ratio(roles) >= 0.3
        case "bracket" | "dash":
            names = {label: count for label, count in recurring.items() if label[0].isupper()}
            return get_ratio(roles | (names if len(names) > 1 else {})) >= 0.5
        case "code":
            is_tag = tagged.compute_tag_ratios([turn.label for turn in turns])[1] > 0.2
            has_text = sum(turn.text.isupper() for turn in turns) <= len(turns) / 2
            if is_tag or not (has_text or (is_prefixed and roles)):
                return False
            min_ratio = 0.1 if len(recurring) > 1 else 0.5
            is_dialogue = is_prefixed and len(counts) > 1 and get_ratio(counts) >= min_ratio
            return is_dialogue or get_ratio(roles) >= 0.5 or get_ratio(recurring) >= 0.8
    known = roles | {label: count for label, count in counts.items() if _CODE.fullmatch(label)}
    names = known | {label: count for label, count in recurring.items() if label[0].isupper()}
    if known and len(names) > 1:
        return get_ratio(names) >= (0.05 if len(known) > 1 else 0.3)
    if style == "tab" and len(turns) == line_count and all(map(str.istitle, counts)):
        return len(counts) <= _MAX_SPEAKER_COUNT
    single_words = {label: count for label, count in recurring.items() if " " not in label}
    min_ratio = 0.3 if _has_code(known) else 0.5 if known else 0.6
    return get_ratio(names) >= min_ratio or (len(counts) > 1 and get_ratio(single_words) >= 0.7)


def _has_code(labels: dict[str, int]) -> bool:
    return any(label.isupper() and normalise_role("", label) for label in labels)
