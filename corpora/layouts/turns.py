"""Assembly of rows from lines: transcripts with prefixes, subtitles, prose and counted lines."""

import html
import re
from collections.abc import Iterator
from statistics import median

from satzbau.core.corpora.layouts.prefixes import CLOCK, METADATA_LABELS, ParsedLine, PrefixFormat
from satzbau.core.corpora.layouts.rows import Rows
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.roles import normalise_role
from satzbau.core.corpora.sentences import ends_sentence

CUE_TIMING = re.compile(rf"{CLOCK}(?: *--> *{CLOCK}(?: +\w+:\S+)*|,{CLOCK})")
COUNTED_LINE = re.compile(r"(\d*\.?\d+(?:[eE][-+]?\d+)?)\s+(\S.*)")
MAX_TITLE_LINES = 20
MAX_COUNTED_UTTERANCES = 10**7

_COMMENT_LINE = re.compile(r"%\w+:|@\w|#(?!\d)|//|```|[-=_*]{3,}(?!\S)|\([^()]*\)$")
_INNER_LABEL = re.compile(r"(?<=[.?!])[\"“”«]? +(?=(\w+): )")
_VOICE = re.compile(r"<v(?:\.[\w.]+)? ([^<>]+)>")
_CUE_DASH = re.compile(r"(?:<i>)?(?:[-–—]|>>) *")
_HYPHENATED = re.compile(r"[a-zäöüß]-\n(?!und\b|oder\b|bzw\b)[a-zäöüß]")
_MIN_PUNCTUATED_RATIO = 0.7


def is_comment_line(line: str) -> bool:
    """Return whether `line` of a transcript is a header, a dependent tier, a comment or a rule."""
    return bool(_COMMENT_LINE.match(line))


def read_turns(text: str, prefixes: PrefixFormat, document: Document) -> Rows:
    """Split off the `prefixes` of each line, and skip titles and comments.

    A line without a label has the speaker of the previous line. It continues that line if this
    lacks a terminator, and it is either indented or in a file whose turns have terminators.
    """
    raw_lines = text.split("\n")
    lines = [(n, prefixes.parse_line(s)) for n, x in enumerate(raw_lines, 1) if (s := x.strip())]
    if prefixes.label_style == "colon":
        lines = list(_split_inner_turns(lines))
    starts = [_starts_turn(parsed, prefixes) for _, parsed in lines]
    first = starts.index(True) if any(starts) else 0
    if first > MAX_TITLE_LINES or (not prefixes.label_style and sum(starts) < len(starts) / 3):
        first = 0
    is_punctuated = _is_punctuated(lines[first:], starts[first:])
    rows, speaker, is_open, is_comment = Rows(), "", False, False
    if not all(is_comment_line(parsed.text) for _, parsed in lines[:first]):
        rows.notes.append(f"{document.name}: the text above line {lines[first][0]} is a title.")
    for number, parsed in lines[first:]:
        has_prefix = bool(parsed.label or parsed.number or parsed.has_time)
        is_indented = not has_prefix and raw_lines[number - 1][0].isspace()
        is_comment = (is_comment and is_indented) or _is_comment(parsed)
        if is_comment:
            is_open = False
            continue
        if parsed.label:
            speaker = parsed.label.upper() if _is_code(parsed.label) else parsed.label
            is_open = False
        if not parsed.text:
            continue
        is_wrapped = is_punctuated and (not has_prefix or bool(prefixes.label_style))
        if is_open and (is_indented or is_wrapped):
            rows.texts[-1] += f" {parsed.text}"
        else:
            rows.append(parsed.text, number, speaker)
        # GAT 2 ends a numbered segment with one of `,;-`, and a pause may be a segment.
        is_segment_end = has_prefix and bool(parsed.number) and parsed.text[-1] in ",;-=)]"
        is_open = not ends_sentence(parsed.text) and not (is_segment_end and prefixes.label_style)
    return rows


def _split_inner_turns(lines: list[tuple[int, ParsedLine]]) -> Iterator[tuple[int, ParsedLine]]:
    """Split a line at each label that follows a terminator and is a role or also starts a line."""
    labels = {parsed.label for _, parsed in lines}
    for number, parsed in lines:
        turn, start = parsed, 0
        for match in _INNER_LABEL.finditer(parsed.text):
            if match[1] in labels or normalise_role("", match[1]):
                yield number, turn._replace(text=parsed.text[start : match.start()])
                turn, start = ParsedLine("", False, match[1], ""), match.end(1) + len(": ")
        yield number, turn._replace(text=parsed.text[start:]) if start else parsed


def _is_code(label: str) -> bool:
    return len(label) == 3 and label.islower()


def _is_comment(parsed: ParsedLine) -> bool:
    if parsed.label:
        return parsed.label.lower() in METADATA_LABELS and parsed.label.lower() != "sprecher"
    return is_comment_line(parsed.text)


def _starts_turn(parsed: ParsedLine, prefixes: PrefixFormat) -> bool:
    if prefixes.label_style:
        return bool(parsed.label) and not _is_comment(parsed)
    return bool(parsed.number or parsed.has_time)


def _is_punctuated(lines: list[tuple[int, ParsedLine]], starts: list[bool]) -> bool:
    """Return whether most turns end in a terminator."""
    pairs = zip(lines, [*starts[1:], True], strict=False)
    ends = [parsed.text for (_, parsed), is_last in pairs if is_last and parsed.text]
    return sum(map(ends_sentence, ends)) >= _MIN_PUNCTUATED_RATIO * len(ends)


def read_subtitles(text: str) -> Rows:
    """Read SRT, WebVTT or SBV. A sentence may span cues, and a dash or a label starts a turn."""
    cue_lines: list[tuple[int, bool, str]] = []  # line number, is first in its cue, text
    is_in_cue = is_first = False
    lines = list(map(str.strip, text.split("\n")))
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), 1):
        if CUE_TIMING.fullmatch(line):
            is_in_cue = is_first = True
        elif not line or (line.isdecimal() and CUE_TIMING.fullmatch(following)):
            is_in_cue = is_in_cue and is_first
        elif is_in_cue:
            cue_lines.append((number, is_first, _VOICE.sub(r"\1: ", html.unescape(line))))
            is_first = False
    texts = [re.sub(r"</\w+>$", "", " ".join(line.split())) for *_, line in cue_lines]
    is_punctuated = sum(map(ends_sentence, texts)) >= len(texts) / 5
    return _join_cue_lines(cue_lines, texts, is_punctuated)


def _join_cue_lines(
    cue_lines: list[tuple[int, bool, str]], texts: list[str], is_punctuated: bool
) -> Rows:
    rows, speaker, is_open = Rows(), "", False
    labelled = PrefixFormat(label_style="colon")
    dashes = list(map(_CUE_DASH.match, texts))
    texts = [text[dash.end() :] if dash else text for text, dash in zip(texts, dashes, strict=True)]
    parsed_lines = list(map(labelled.parse_line, texts))
    labels = [parsed.label for parsed in parsed_lines if parsed.label[:1].isupper()]
    # Films label a few lines, and the speaker of the next cue is unknown.
    has_speakers = len(labels) >= sum(is_first for _, is_first, _ in cue_lines) / 3
    for (number, is_first, _), dash, text, parsed in zip(
        cue_lines, dashes, texts, parsed_lines, strict=True
    ):
        is_label = parsed.label.isupper() or (has_speakers and parsed.label[:1].isupper())
        label = parsed.label if is_label and has_speakers else speaker
        body = parsed.text if is_label else text
        if is_open and not dash and label == speaker and (is_punctuated or not is_first):
            rows.texts[-1] += f" {body}"
        elif body:
            rows.append(body, number, label)
        speaker, is_open = label, bool(body) and not ends_sentence(body)
    return rows


def read_paragraphs(text: str) -> Rows:
    """Make a row of each line, or of each paragraph if the text is wrapped at a fixed width."""
    lines = Rows.from_text(text)
    lengths = sorted(map(len, lines.texts)) or [0]
    width = lengths[len(lengths) * 19 // 20]
    if not (30 <= width <= 160 and median(lengths) >= 0.6 * width):
        return lines
    paragraphs: list[list[str]] = []
    indices = []
    for index, line in enumerate(lines.texts):
        previous = lines.texts[index - 1]
        is_adjacent = index > 0 and lines.lines[index] == lines.lines[index - 1] + 1
        if is_adjacent and len(previous) + len(line.split()[0]) >= 0.7 * width:
            paragraphs[-1].append(line)
        else:
            paragraphs.append([line])
            indices.append(index)
    texts = (
        _HYPHENATED.sub(lambda m: m[0].replace("-\n", ""), "\n".join(paragraph)).replace("\n", " ")
        for paragraph in paragraphs
    )
    return lines.replace_texts(list(texts), indices)


def read_counted_lines(text: str, document: Document) -> Rows:
    """Repeat each line as often as its leading count says."""
    rows = Rows.from_text(text)
    texts: list[str] = []
    indices: list[int] = []
    for index, line in enumerate(rows.texts):
        match = COUNTED_LINE.fullmatch(line)
        location = {"line": rows.lines[index], "text": line}
        if match and float(match[1]) > MAX_COUNTED_UTTERANCES - len(texts):
            cause = f"the counts add up to more than {MAX_COUNTED_UTTERANCES:,} utterances"
            raise document.make_error(cause, "Scale them down.", "limit-exceeded", **location)
        if not match or not float(match[1]).is_integer():
            cause = "this line is not an integer count followed by an utterance"
            remedy = "Scale fractional counts to integers. Without counts, pass --layout tags."
            raise document.make_error(cause, remedy, "invalid-count", **location)
        texts += [match[2]] * int(float(match[1]))
        indices += [index] * int(float(match[1]))
    return rows.replace_texts(texts, indices)
