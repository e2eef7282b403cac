"""Fixtures that create and edit audit sheets."""

import csv
import itertools

import pytest

from satzbau.audit.row_key import Item, Population
from satzbau.audit.sheet_files import encode_new_sheet

PAPER_POPULATION = Population("SOV+V2", "Leo", 160_635, 15_916, 58_842, "0123456789abcdef")


class Spreadsheet:
    """A stand-in for a spreadsheet application that uses only the csv module."""

    @staticmethod
    def load(path, delimiter=","):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file, delimiter=delimiter))

    @staticmethod
    def save(path, table, encoding="utf-8", **dialect):
        with path.open("w", encoding=encoding, errors="replace", newline="") as file:
            csv.writer(file, **dialect).writerows(table)

    def fill(self, path, answers):
        """Write three answers per row; `.` stands for an empty cell."""
        table = self.load(path)
        for cells, row_answers in zip(table[1:], answers, strict=False):
            cells[4:7] = ["" if cell == "." else cell for cell in row_answers]
        self.save(path, table)

    def read_answers(self, path):
        return ["".join(cell or "." for cell in cells[4:7]) for cells in self.load(path)[1:]]


@pytest.fixture
def spreadsheet():
    return Spreadsheet()


@pytest.fixture
def make_sheet(tmp_path, spreadsheet):
    """Return a factory of sheets with the given answers per stratum; tags count from `start`."""
    names = (f"sheet{index}" for index in itertools.count(1))

    def create_sheet(
        parsed=(), unparsed=(), *, texts=(), start=0, sizes=None, suffix=".csv", **population
    ):
        population.update(zip(("parsed", "unparsed"), sizes or (), strict=False))
        strata = [(True, n) for n in range(len(parsed))] + [
            (False, n) for n in range(len(unparsed))
        ]
        items = []
        for row, (is_parsed, index) in enumerate(strata):
            text = texts[row] if texts else f"Wörter{start + index} hier"
            words = tuple(text.split())
            tags = (f"{'P' if is_parsed else 'U'}{start + index}", *["ADV"] * (len(words) - 1))
            sample_fields = (
                row + 1,
                len(strata),
                start,
                is_parsed,
                PAPER_POPULATION._replace(**population),
            )
            items.append(Item(words, tags, "", text, 1, *sample_fields))
        path = tmp_path / f"{next(names)}{suffix}"
        path.write_bytes(encode_new_sheet(items, path, ","))
        if any(answers != "..." for answers in (*parsed, *unparsed)):
            spreadsheet.fill(path, [*parsed, *unparsed])
        return path

    return create_sheet
