"""Pooling of several sheets into one sample, in which each string counts once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from satzbau.audit import questions
from satzbau.audit.intervals import compute_cohens_kappa
from satzbau.audit.questions import Answers
from satzbau.audit.row_key import Item, Population
from satzbau.audit.sheet import Row, Sheet
from satzbau.core.textio import format_count, format_location

type _Utterance = tuple[tuple[str, ...], tuple[str, ...]]


@dataclass(frozen=True)
class JudgedString:
    """A tag string, with its row from each sheet that contains it."""

    rows: list[Row]

    @property
    def item(self) -> Item:
        return self.rows[0].item

    def compute_yes_share(self, question: str) -> float | None:
        """Return the fraction of yes answers to `question`, or None if it has no answers."""
        answers = [getattr(row.answers, question) for row in self.rows]
        given = [answer for answer in answers if answer is not None]
        return sum(given) / len(given) if given else None


class SheetSummary(NamedTuple):
    """Row counts of a sheet. A row is unanswered if any of its questions is."""

    path: Path
    rows: int
    unanswered: int


class Agreement(NamedTuple):
    """The agreement of two sheets on one question."""

    first: Path
    second: Path
    question: str
    rows: int
    agreed: int
    kappa: float


class PooledSample:
    """The rows of the sheets at `paths`, grouped by tag string."""

    def __init__(self, paths: Sequence[Path], *, blank_is_no: bool) -> None:
        self.notes: list[str] = []
        self._rows: dict[Path, dict[_Utterance, Row]] = {}
        sheets = []
        for index, sheet in enumerate(map(Sheet, paths)):
            if any(map(sheet.path.samefile, paths[:index])):
                self.notes.append(f"{sheet.path} is named twice, and counted once.")
            else:
                sheets.append(sheet)
        self.population = _get_common_population(sheets)
        by_string: dict[tuple[str, ...], list[Row]] = {}
        for sheet in sheets:
            if blank_is_no:
                for row in sheet.rows:
                    row.answers = row.answers._replace(**dict.fromkeys(row.open_questions, False))
            else:
                _check_blanks_are_unambiguous(sheet)
            self._rows[sheet.path] = _merge_duplicate_rows(sheet)
            self.notes += [*sheet.notes, *_iter_row_notes(sheet, len(self._rows[sheet.path]))]
            for row in self._rows[sheet.path].values():
                by_string.setdefault(row.item.tags, []).append(row)
        self.strings = [JudgedString(by_string[tags]) for tags in sorted(by_string)]

    def get_stratum(self, parsed: bool) -> list[JudgedString]:
        return [string for string in self.strings if string.item.parsed == parsed]

    def iter_summaries(self) -> Iterator[SheetSummary]:
        for path, rows in self._rows.items():
            yield SheetSummary(path, len(rows), sum(bool(r.open_questions) for r in rows.values()))

    def iter_agreements(self) -> Iterator[Agreement]:
        """Yield the agreement of each pair of sheets on the utterances that both have answered."""
        for (first, first_rows), (second, second_rows) in combinations(self._rows.items(), 2):
            keys = first_rows.keys() & second_rows.keys()
            shared = [(first_rows[key].answers, second_rows[key].answers) for key in keys]
            for question in questions.QUESTIONS:
                pairs = [(getattr(a, question), getattr(b, question)) for a, b in shared]
                if pairs := [pair for pair in pairs if None not in pair]:
                    agreed = sum(a == b for a, b in pairs)
                    kappa = compute_cohens_kappa(pairs)
                    yield Agreement(first, second, question, len(pairs), agreed, kappa)

    def iter_located_rows(self) -> Iterator[tuple[str, Row]]:
        """Yield (`file:line`, row) for every distinct row."""
        for path, rows in self._rows.items():
            yield from ((format_location(str(path), row.line), row) for row in rows.values())


def _get_common_population(sheets: Sequence[Sheet]) -> Population:
    first = sheets[0].rows[0].item.population
    for sheet in sheets:
        for row in sheet.rows:
            if (other := row.item.population).fingerprint != first.fingerprint:
                cause = f"population mismatch: this row has {other}; {sheets[0].path} has {first}"
                remedy = "The grammar, corpus or preparation differs. Report on each separately."
                raise sheet.make_error(cause, remedy, "population-mismatch", row.line)
    return first


def _check_blanks_are_unambiguous(sheet: Sheet) -> None:
    """Reject a column of only crosses and blanks: ignoring the blanks would give a 100% rate."""
    for question in questions.QUESTIONS:
        rows = [row for row in sheet.rows if question in questions.get_questions(row.item)]
        blank = [row for row in rows if question in row.open_questions]
        cells = {questions.normalise_answer(sheet.get_cell(row.cells, question)) for row in rows}
        has_no = False in map(questions.ANSWERS.get, cells)
        if blank and cells.intersection(questions.CROSSES) and not has_no:
            cause = f"column {question} has only crosses: an empty cell may mean no or unanswered"
            remedy = "If every row is judged, add --blank-is-no. Otherwise write n for each no."
            raise sheet.make_error(cause, remedy, "ambiguous-answers", blank[0].line)


def _merge_duplicate_rows(sheet: Sheet) -> dict[_Utterance, Row]:
    """Merge the answers of duplicate rows, and reject duplicates that conflict."""
    rows: dict[_Utterance, Row] = {}
    for row in sheet.rows:
        first = rows.setdefault((row.item.words, row.item.tags), row)
        pairs = list(zip(first.answers, row.answers, strict=True))
        if any({*pair} == {True, False} for pair in pairs):
            cause = f"this row repeats line {first.line} with different answers"
            remedy = "Delete one of them. A second judge fills in a copy of the sheet."
            raise sheet.make_error(cause, remedy, "conflicting-answers", row.line)
        first.answers = Answers(*(b if a is None else a for a, b in pairs))
    return rows


def _iter_row_notes(sheet: Sheet, distinct_count: int) -> Iterator[str]:
    if repeated := len(sheet.rows) - distinct_count:
        yield f"{sheet.path} repeats {format_count(repeated, 'row')}; each is counted once."
    samples = {(row.item.seed, row.item.rows) for row in sheet.rows}
    present = {(row.item.seed, row.item.rows, row.item.row) for row in sheet.rows}
    if missing := sum(rows for _, rows in samples) - len(present):
        yield (
            f"{sheet.path} lacks {format_count(missing, 'sampled row')}. "
            "The rates are valid only if the omission is independent of the answers."
        )
