"""The tab-delimited export of ELAN, with one row per annotation or one column per tier."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile

from satzbau.core.corpora.layouts.prefixes import CLOCK
from satzbau.core.corpora.layouts.rows import Rows
from satzbau.core.corpora.reading import Document
from satzbau.core.corpora.roles import normalise_role
from satzbau.core.textio import join_names

_TIME = re.compile(rf"{CLOCK}|\d+(?:[.,]\d+)?")
_TIME_HEADING = re.compile(r"(?:(?:Begin|End) Time|Duration|Anfangszeit|Endzeit|Dauer)\b.*")
_SAMPLE_LINE_COUNT = 200
_DELIMITERS = "\t;,"
_OTHER_HEADINGS = ("File", "File Path", "Datei", "Dateipfad", "")
_SPEECH_PARTS = {
    *("utt", "utterance", "utterances", "tx", "text", "txt", "trs", "transcription"),
    *("transcript", "transkription", "transkript", "speech", "spch", "v", "verbal", "ortho"),
    *("orthography", "äußerung", "äußerungen", "default"),
}
_ANNOTATION_PARTS = {
    *("com", "comment", "comments", "kommentar", "kommentare", "note", "notes", "nt", "notiz"),
    *("mor", "gra", "gloss", "glosse", "ge", "gl", "pos", "ps", "mb", "lemma", "word", "words"),
    *("wd", "wort", "ref", "ft", "fte", "translation", "übersetzung", "en", "eng", "ges"),
    *("gesture", "gestures", "geste", "gestik", "gaze", "blick", "nv", "nonverbal", "act"),
    *("action", "handlung", "pho", "ipa", "sit", "xds", "vcm", "lex", "mwu"),
}


def is_elan_export(lines: Sequence[str]) -> bool:
    """Return whether most `lines` have a tier name and two times, or one is a header of tiers."""
    return _find_delimiter(lines) is not None


def _find_delimiter(lines: Sequence[str]) -> str | None:
    for delimiter in _DELIMITERS:
        table = [_split_cells(line, delimiter) for line in lines if delimiter in line]
        row_count = sum(_parse_row(cells) is not None for cells in table)
        if row_count >= max(len(lines) / 2, 1) or any(map(_is_tier_header, table[:5])):
            return delimiter
    return None


def read_elan(text: str, document: Document) -> Rows:
    """Return the annotations of the speech tiers. The tier or its participant is the speaker."""
    annotations = _list_annotations(text, document)
    tiers_by_participant = defaultdict(set)
    skipped = set()
    for tier, participant in {(tier, participant) for _, tier, participant, _ in annotations}:
        parts = [part for part in _split_tier_name(tier) if part != participant]
        if _ANNOTATION_PARTS.intersection(map(str.lower, parts)):
            skipped.add(tier)
        else:
            tiers_by_participant[participant].add(tier)
    speakers = {
        (tier, participant): _get_speaker(tier, participant if len(tiers) == 1 else "")
        for participant, tiers in tiers_by_participant.items()
        for tier in tiers
    }
    rows = Rows()
    for number, tier, participant, value in annotations:
        if value and tier not in skipped:
            rows.append(value, number, speakers[tier, participant])
    if skipped:
        names = join_names(sorted(skipped))
        rows.notes.append(f"{document.name}: skipped tiers that are not speech: {names}.")
    return rows


def _list_annotations(text: str, document: Document) -> list[tuple[int, str, str, str]]:
    """Return the line number, tier, participant and value of each annotation."""
    rows = Rows.from_text(text)
    delimiter = _find_delimiter(rows.texts[:_SAMPLE_LINE_COUNT]) or "\t"
    annotations = []
    tier_columns: dict[int, str] = {}
    for number, line in zip(rows.lines, rows.texts, strict=True):
        cells = _split_cells(line, delimiter)
        if _is_tier_header(cells):
            names = enumerate(cells)
            tier_columns = {i: name for i, name in names if not _TIME_HEADING.fullmatch(name)}
        elif tier_columns:
            for index, tier in tier_columns.items():
                if tier not in _OTHER_HEADINGS and index < len(cells):
                    annotations.append((number, tier, "", cells[index]))
        elif row := _parse_row(cells):
            annotations.append((number, *row))
        elif annotations and any(cells[1:]) and not line.lstrip('"').startswith("#"):
            cause = "this row of an ELAN export lacks its tier or its times"
            remedy = "Give the tier, the begin and end time, and then the annotation."
            raise document.make_error(cause, remedy, "csv-syntax", line=number, text=line)
    return annotations


def _parse_row(cells: list[str]) -> tuple[str, str, str] | None:
    """Return the tier, participant and value, or None unless two times follow the first two."""
    start = 1 if cells[1:] and _TIME.fullmatch(cells[1]) else 2
    stop = start + len(list(takewhile(_TIME.fullmatch, cells[start:])))
    if stop - start < 2 or not cells[0][:1].isalpha():
        return None
    return cells[0], "".join(cells[1:start]), "".join(cells[stop : stop + 1])


def _split_cells(line: str, delimiter: str) -> list[str]:
    if delimiter == "\t":  # ELAN does not escape quotation marks.
        return [cell.strip().removeprefix('"').removesuffix('"') for cell in line.split("\t")]
    cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter))
    return list(map(str.strip, cells))


def _is_tier_header(cells: list[str]) -> bool:
    return len(cells) > 2 and all(map(_TIME_HEADING.fullmatch, cells[:2]))


def _split_tier_name(tier: str) -> list[str]:
    return re.findall(r"[^\W_]+", tier)


def _get_speaker(tier: str, participant: str) -> str:
    name = " ".join(part for part in _split_tier_name(tier) if part.lower() not in _SPEECH_PARTS)
    return name if normalise_role("", name) else participant or name
