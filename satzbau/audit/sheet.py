"""The rows and answers of an audit sheet, also after a spreadsheet has saved it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from satzbau.audit.cells import format_text_cells
from satzbau.audit.questions import ANSWERS, QUESTIONS, Answers, get_questions, normalise_answer
from satzbau.audit.row_key import KEY, Item, decode_key
from satzbau.audit.sheet_files import REQUIRED_HEADINGS, encode_new_sheet, open_sheet_file
from satzbau.core import InputError, textio


@dataclass
class Row:
    """A parsed row, with its 1-based line number and its raw cells."""

    item: Item
    answers: Answers
    line: int
    cells: list[str]

    @property
    def open_questions(self) -> list[str]:
        return [q for q in get_questions(self.item) if getattr(self.answers, q) is None]


class Sheet:
    """A sheet's rows, plus all other content of the file, which saving preserves."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rows: list[Row] = []
        self.notes: list[str] = []
        self._saved_bytes = self._read_bytes()
        self._file = open_sheet_file(self._saved_bytes, path)
        header, *rows = self._file.rows
        self._headings = [*map(textio.normalise_heading, header.cells)]
        with self._add_error_location(header.line, header.text):
            _check_headings(self._headings)
        for line, cells, text in rows:
            if "".join(cells).strip() and [*map(textio.normalise_heading, cells)] != self._headings:
                with self._add_error_location(line, text):
                    self._read_row(cells, line)
        if not self.rows:
            raise self.make_error("this sheet has no rows", "Run audit sample.", "empty-sheet")
        self._check_alignment()

    def get_cell(self, cells: Sequence[str], heading: str) -> str:
        """Return the cell under `heading`, or "" if the column or the cell is missing."""
        index = self._headings.index(heading) if heading in self._headings else len(cells)
        return cells[index].strip() if index < len(cells) else ""

    def save_answer(self, row: Row, question: str, answer: bool) -> None:
        """Set one answer and rewrite the file, unless another program has modified it."""
        row.answers = row.answers._replace(**{question: answer})
        row.cells += [""] * (len(self._headings) - len(row.cells))
        index = self._headings.index(question)
        row.cells[index] = "y" if answer else "n"
        with self._add_error_location(row.line, ""):
            data = self._file.encode_change(row.line, index, row.cells[index])
        with textio.write_atomically(self.path) as temporary_path:
            temporary_path.write_bytes(data)
            if self._read_bytes() != self._saved_bytes:
                cause = "another program has changed this sheet, so the last answer was not saved"
                remedy = "Close it there, and start audit judge again."
                raise self.make_error(cause, remedy, "concurrent-modification")
        self._saved_bytes = data

    def make_error(self, cause: str, remedy: str, code: str, line: int | None = None) -> InputError:
        """Build an error for this sheet, at the 1-based `line` if one is given."""
        return InputError(cause, remedy, code=code, path=self.path, line=line)

    def _read_bytes(self) -> bytes:
        with textio.translate_read_errors(self.path):
            return self.path.read_bytes()

    @contextmanager
    def _add_error_location(self, line: int, text: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            error.path, error.line, error.text = self.path, line, text.rstrip()
            raise

    def _read_row(self, cells: list[str], line: int) -> None:
        keys = [cell.strip() for cell in cells if KEY.fullmatch(cell.strip())]
        if keys and self.get_cell(cells, "key") not in keys:
            self._rejoin_split_cells(cells, keys[0])
        is_sampled_row = self.get_cell(cells, "tags") and self.get_cell(cells, "row").isdigit()
        if not keys and not is_sampled_row:
            self.notes.append(f"{self.path}:{line} has no key, and is skipped.")
            return
        item = decode_key(self.get_cell(cells, "key"))
        answers = Answers(*(_parse_answer(self.get_cell(cells, q), q) for q in QUESTIONS))
        self.rows.append(Row(item, answers, line, cells))

    def _rejoin_split_cells(self, cells: list[str], key: str) -> None:
        """Rejoin, in place, display cells that were split because their quotes were removed."""
        texts, separator = format_text_cells(decode_key(key)), self._file.separator
        for index, heading in enumerate(self._headings if separator else ()):
            if separator_count := texts.get(heading, "").count(separator):
                span = slice(index, index + separator_count + 1)
                joined = separator.join(cells[span])
                if "".join(joined.split()) == "".join(texts[heading].split()):
                    cells[span] = [texts[heading]]
        if self.get_cell(cells, "key") != key:
            cause = "this row's cells have shifted against the headings"
            quoting = f", or quote any cell that contains {separator!r}" if separator else ""
            remedy = f"Move them back{quoting}."
            raise InputError(cause, remedy, code="misaligned-cells")

    def _check_alignment(self) -> None:
        """Detect sorting of only some columns, which would attach answers to the wrong strings."""
        for heading in ("tags", "tagged", "utterance"):
            expected = [format_text_cells(row.item)[heading] for row in self.rows]
            all_texts = set(expected) - {""}
            lines = [
                row.line
                for row, text in zip(self.rows, expected, strict=True)
                if (actual := self.get_cell(row.cells, heading)) != text and actual in all_texts
            ]
            # A single mismatch may be a judge's correction that equals another row.
            if len(lines) > 1:
                cause = f"in {len(lines):,} rows, the column {heading} belongs to another row's key"
                remedy = "Undo the sorting, and sort with all columns selected."
                raise self.make_error(cause, remedy, "misaligned-cells", lines[0])


def _check_headings(names: list[str]) -> None:
    for heading in REQUIRED_HEADINGS:
        if heading not in names:
            remedy = "Restore it under this heading."
            raise InputError(f"there is no column {heading}", remedy, code="missing-column")
        if names.count(heading) > 1:
            remedy = "Rename one. A second judge fills in a copy of the sheet."
            raise InputError(f"there are two columns {heading}", remedy, code="duplicate-column")


def _parse_answer(cell: str, question: str) -> bool | None:
    if normalise_answer(cell) not in ANSWERS:
        cause = f"{cell[:40]!r} in the column {question} is not a valid answer"
        remedy = "Write y or n, or leave the cell empty. Remarks go in the column comment."
        raise InputError(cause, remedy, code="invalid-answer")
    return ANSWERS[normalise_answer(cell)]


def is_unedited_sheet(content: bytes, path: Path) -> bool:
    """Return whether `content`, the file at `path`, is exactly what `audit sample` wrote."""
    try:
        items = [row.item for row in Sheet(path).rows]
    except InputError:
        return False
    is_complete = [item.row for item in items] == list(range(1, items[0].rows + 1))
    return is_complete and any(content == encode_new_sheet(items, path, s) for s in ",;")
