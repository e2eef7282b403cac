"""Line numbers, time stamps and speaker labels at the start of a line."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from satzbau.core.corpora.roles import normalise_role

CLOCK = r"\d{1,3}(?::\d\d){1,3}(?:[.,-]\d{1,3})?"
_SECONDS = r"\d+[.,]\d+"
_TO = r" *(?:-->|[-–]) *"
_DATE = r"\d{1,4}[./-]\d\d?[./-]\d{1,4},? "
_STAMP = rf"(?:{_DATE})?{CLOCK}(?:{_TO}{CLOCK})?"
BRACKETED_TIME = rf"[\[{{(<#] ?(?:{_STAMP}|{_SECONDS}s?{_TO}{_SECONDS}s?) ?[]}})>#]"
_BARE_TIME = rf"(?:{_STAMP}|{_SECONDS}(?:(?:{_TO}|\s+){_SECONDS}|(?=\t))|\d+_\d+)(?![^\s;|])"
_GAP = r"\s*(?:[-–;|]\s+|[;|])?"
_MARKED_NUMBER = (
    r"[(\[]\d+[a-z]?[])]|\d+[a-z]?\)|\(?[a-z]\)(?=\s)|#\d+:?|\d+(?=\t)|0\d+(?!\S)|\d+ ?[:|;](?!\d)"
)
_DOTTED_NUMBER = r"\d+[a-z]?\.(?!\d)|\d+(?:\.\d+)+\.?(?!\S)"
_NAME = r"[^\W\d_][\w.'@/*-]{0,30}?(?: [\w.'-]{1,20}){0,2}"
_REMARK = rf"(?: ?(?:\([^()]{{1,40}}\)|\[[^][]{{1,40}}\])| {CLOCK})?"
LABEL_STYLES = {
    "colon": rf"(?:[-•] )?\**(?P<label>{_NAME})\**{_REMARK} ?[:：](?![:/])(?:\*\*)?",
    "tab": rf"[*\"]?(?P<label>{_NAME})[:\"]? *(?:[\t;|]|(?<=^[A-Z]{{3}})$)",
    "bracket": rf"[\[<(](?P<label>{_NAME}):?[]>)]:?",
    "dash": rf"(?P<label>{_NAME}) [-–—] ",
    "heading": rf"(?P<label>{_NAME}?)\s+(?:{CLOCK}|{BRACKETED_TIME})$",
    "play": r"(?P<label>[A-ZÄÖÜ]{3,20}(?=\.)|[A-ZÄÖÜ]\w{2,20}$)\.?",
    "name": r"(?P<label>[A-ZÄÖÜ][a-zäöüß]{2,20}) ",
    "code": r"(?P<label>[A-ZÄÖÜ]{1,4}\d{0,2})(?:[ ,]|$)",
}
# Labels that introduce a header or a comment.
METADATA_LABELS = {
    *("datum", "date", "ort", "location", "titel", "title", "transkript", "transcript"),
    *("transkription", "aufnahme", "recording", "dauer", "duration", "alter", "age"),
    *("teilnehmer", "participants", "sprecher", "situation", "kontext", "context", "thema"),
    *("kommentar", "comment", "anmerkung", "note", "notiz", "quelle", "source", "datei", "file"),
    *("projekt", "project"),
}


class ParsedLine(NamedTuple):
    """A line, split into its prefix and its text."""

    number: str
    has_time: bool
    label: str
    text: str


@dataclass(frozen=True)
class PrefixFormat:
    """The prefixes of a file. Bracketed time stamps and marked numbers need no evidence.

    Args:
        has_numbers: Whether `3.` at the start of a line is a line number.
        has_bare_numbers: Whether `3` is.
        has_bare_times: Whether `10:30` is a time stamp.
        label_style: A key of LABEL_STYLES, or "" if there are no speaker labels.
    """

    has_numbers: bool = False
    has_bare_numbers: bool = False
    has_bare_times: bool = False
    label_style: str = ""

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        numbers = [_MARKED_NUMBER]
        if self.has_numbers:
            numbers.append(_DOTTED_NUMBER)
        if self.has_bare_numbers:
            numbers.append(r"\d+(?!\S)")
        time = f"{BRACKETED_TIME}|{_BARE_TIME}" if self.has_bare_times else BRACKETED_TIME
        times = rf"(?:(?:{time}){_GAP}){{0,4}}+"
        label = LABEL_STYLES.get(self.label_style, "(?P<label>)")
        return re.compile(
            rf"(?P<time>{times})(?:(?P<number>{'|'.join(numbers)}){_GAP})?+(?P<time2>{times})"
            rf"(?:(?:->|→|=>) *)?(?:{label}\s*(?P<time3>{times}))?(?P<text>.*)"
        )

    def parse_line(self, line: str) -> ParsedLine:
        """Split the stripped, single `line`. A prefix that it lacks is empty."""
        line = line.replace("\xa0", " ")
        match = self._pattern.match(line)
        assert match
        if self.label_style == "name" and match["label"] and not normalise_role("", match["label"]):
            return ParsedLine(
                match["number"] or "", bool(match["time"]), "", line[match.start("label") :]
            )
        has_time = bool(match["time"] or match["time2"] or match["time3"])
        return ParsedLine(match["number"] or "", has_time, match["label"] or "", match["text"])
