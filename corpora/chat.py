"""The CHAT reader. pylangacq parses headers and words; this module tracks line numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
lazy from pylangacq import CHAT

from satzbau.core.corpora.chat_codes import extract_spoken_words
from satzbau.core.corpora.corpus import Column
from satzbau.core.corpora.metadata import convert_to_months, format_child, normalise_language
from satzbau.core.corpora.mor.alignment import add_morphology
from satzbau.core.corpora.reading import Document, ReadResult
from satzbau.core.corpora.roles import normalise_role
from satzbau.core.corpora.tokeniser import tokenise_transcript

_MAIN_TIER = re.compile(r"\*([^\s:]+) ?:\s*(.*)")
_DEPENDENT_TIER = re.compile(r"\n%.*+(?=\n[*%@])")  # without continuation lines
_INDENTED_TIER = re.compile(r"\s+(?:[*%@][\w ]+:\t|@\w+\s*$)| +\*\w+: ")
_SPEAKER_WITHOUT_STAR = re.compile(r"[A-Z][A-Z0-9]{2}:\s|\w+:\t")
_HEADER = re.compile(r"@(languages|participants|id)\s*:\s*(.*)", re.IGNORECASE)
_HEADER_NAMES = {"languages": "@Languages", "participants": "@Participants", "id": "@ID"}
_PRECODE = re.compile(r"\[- *([^\]\s]+) *\]")
# Editors drop the delimiter U+0015, or replace it with a visible character.
_TIME_MARK = re.compile(r" ?[•·␕§�]?\b\d+_\d+\b[•·␕§�]?")


@dataclass
class _Session:
    """The lines from one @Begin to the next.

    `lines`, `speakers` and `tiers` have one entry per utterance. `mor` and `gra` map an utterance
    index to its dependent tier.
    """

    headers: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    tiers: list[str] = field(default_factory=list)
    mor: dict[int, str] = field(default_factory=dict)
    gra: dict[int, str] = field(default_factory=dict)


def read_chat(document: Document, with_analysis: bool) -> ReadResult:
    """Read a CHAT transcript, including its %mor and %gra tiers if `with_analysis` is set."""
    sessions = _split_sessions(document, with_analysis)
    return ReadResult.concatenate([_read_session(s, document, with_analysis) for s in sessions])


def _iter_logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield (first line number, text) for each line, joined with its continuation lines."""
    line_number = 0
    parts: list[str] = []
    for index, line in enumerate(text.split("\n"), 1):
        stripped = line.strip()
        if not stripped:
            continue
        if parts and line[0] not in "*%@" and _is_continuation(line, parts):
            parts.append(stripped)
            continue
        if parts:
            yield line_number, " ".join(parts)
        line_number, parts = index, [stripped]
    if parts:
        yield line_number, " ".join(parts)


def _is_continuation(line: str, previous_lines: list[str]) -> bool:
    """Return whether `line` continues the logical line that consists of `previous_lines`.

    An indented line does unless it is a tier. An unindented one does unless it may be an utterance.
    """
    if line[0].isspace():
        return not _INDENTED_TIER.match(line)
    is_complete = previous_lines[0][0] == "*" and previous_lines[-1][-1] in ".?!]\x15"
    return not is_complete and not _SPEAKER_WITHOUT_STAR.match(line)


def _split_sessions(document: Document, with_analysis: bool) -> list[_Session]:
    text = document.read_text()
    if not re.search(r"^[ \t]*(\*[^\s:]+ ?:|@begin)", text, re.MULTILINE | re.IGNORECASE):
        cause = "this is not a CHAT transcript: it has no @Begin and no line such as *MOT:"
        remedy = "If it is plain text with one utterance per line, rename it to .txt."
        raise document.make_error(cause, remedy, "not-chat")
    if not with_analysis:
        text = _DEPENDENT_TIER.sub("\n", text)
    sessions = [session := _Session()]
    for line_number, line in _iter_logical_lines(text):
        if line[0] == "%":
            if line[:5].lower() in ("%mor:", "%gra:"):
                tier = session.mor if line[1] in "mM" else session.gra
                tier[len(session.tiers) - 1] = line[5:]
        elif main_tier := _MAIN_TIER.match(line):
            session.lines.append(line_number)
            session.speakers.append(main_tier[1].upper())
            session.tiers.append(_remove_time_marks(main_tier[2]))
        elif header := _HEADER.match(line):
            session.headers.append(f"{_HEADER_NAMES[header[1].lower()]}:\t{header[2]}\n")
        elif line.lower() == "@begin" and session.tiers:
            sessions.append(session := _Session())
        elif line[0] != "@":
            cause = "this line is not a header, an utterance or a dependent tier"
            remedy = "Start an utterance as in *MOT:, and a continuation line with a tab."
            raise document.make_error(cause, remedy, "chat-syntax", line=line_number, text=line)
    return sessions


def _remove_time_marks(tier: str) -> str:
    while tier.count("\x15") > 1:
        before, _, after = tier.split("\x15", 2)
        tier = before.removesuffix(" ") + after
    return _TIME_MARK.sub("", tier) if "_" in tier else tier


def _read_session(session: _Session, document: Document, with_analysis: bool) -> ReadResult:
    (headers,) = CHAT.from_strs(["".join(session.headers)], parallel=False, strict=False).headers()
    roles = {p.code.upper(): normalise_role(p.role, p.code) for p in headers.participants}
    children = {
        person.code.upper(): person
        for person in headers.participants
        if roles[person.code.upper()] == "Target_Child" or person.code == "CHI"
    }
    ages = {
        code: convert_to_months(age.years, age.months or 0, age.days or 0)
        for code, person in children.items()
        if (age := person.age)
    }
    names = {code: format_child(p.corpus or "", p.name or "") for code, p in children.items()}
    default_age = ages.get("CHI", next(iter(ages.values()), np.nan))
    default_name = names.get("CHI", next(iter(names.values()), ""))
    language = headers.languages[0] if headers.languages else ""

    text, speaker = Column.from_strings(session.tiers), Column.from_strings(session.speakers)
    languages = text.map(lambda tier: match[1] if (match := _PRECODE.search(tier)) else language)
    result = tokenise_transcript(
        Column(text.codes, tuple(extract_spoken_words(text.values))),
        text=text,
        speaker=speaker,
        role=speaker.map(lambda code: roles.get(code) or normalise_role("", code)),
        language=languages.map(normalise_language),
        file=Column.from_constant(document.name, len(text)),
        child=speaker.map(lambda code: names.get(code, default_name)),
        line=np.array(session.lines, np.int32),
        age=np.array([ages.get(code, default_age) for code in speaker.values], float)[
            speaker.codes
        ],
    )
    if not with_analysis:
        return result
    return add_morphology(result, session.mor, session.gra, normalise_language(language))
