"""Tests of the LaTeX form of tables. tests/interface/test_tables.py covers each command's."""

import random
import re
import string

import pytest

from satzbau.rendering import Field, Table
from tests.latex import T1_PREAMBLE, compile_tables

ODD_TEXT = (
    'a_b & 5% $, #1 {x} \\end{tabular} ~^<>|" [1] *a „Größe“ »ð« ąčő ʃə 猫 да 🙂 a\u0301 \x1b\t\r'
)


def build_table(fields, rows):
    return Table("test", f"Title\n{ODD_TEXT}", fields, rows, ODD_TEXT)


def build_random_table(generator):
    alphabets = [string.ascii_lowercase, string.ascii_uppercase, string.printable, ODD_TEXT]
    alphabet = generator.choice([*alphabets, "bo", "W", "_#%", "äöüßíï", "f)"])

    def generate_text(max_word_count):
        lengths = generator.choices(
            [2, 5, 9, 60], [9, 9, 9, 1], k=generator.randint(1, max_word_count)
        )
        return " ".join("".join(generator.choices(alphabet, k=length)) for length in lengths)

    groups = ["", "", generate_text(3), generate_text(3)]
    fields = [
        Field(generate_text(3), generator.choice(["", ",.1f", "+.2g"]), generator.choice(groups))
        for _ in range(generator.choice([1, 2, 3, 5, 12]))
    ]
    sizes = generator.choices([1, 3, 30], k=len(fields))
    rows = [
        [
            generator.uniform(-1, 1) * 10**size if field.format else generate_text(size)
            for field, size in zip(fields, sizes, strict=True)
        ]
        for _ in range(generator.choice([0, 1, 3, 20]))
    ]
    return build_table(fields, rows)


@pytest.mark.parametrize("preamble", ["", T1_PREAMBLE], ids=["OT1", "T1"])
def test_random_tables_fit_page(tmp_path, preamble):
    generator = random.Random(0)
    compile_tables([build_random_table(generator) for _ in range(60)], tmp_path, preamble)


def test_each_printable_character_fits_its_estimated_width(tmp_path):
    characters = [chr(code) for code in (*range(0x21, 0x7F), *range(0xA1, 0x180))]
    compile_tables([build_table([Field(c * 150)], [[c * 150]]) for c in characters], tmp_path)


def test_narrow_table_is_one_tabular_at_normal_size():
    fields = [Field("rule"), Field("margin", ",d"), Field("p", ".2g")]
    source = build_table(fields, [("S -> NP_1", -1234, 1.5e-7)]).to_latex()
    assert source.count(r"\begin{tabular}{@{}lrr@{}}") == source.count(r"\toprule") == 1
    assert r"S $\rightarrow$ NP\_1 & $-$1,234 & 1.5$\times$10$^{-}$$^{7}$ \\" in source
    assert not re.search(r"\\(small|footnotesize|fallback)", source)


def test_many_rows_are_split_into_pages_with_headers(tmp_path):
    table = build_table([Field("index", "d")], [[index] for index in range(500)])
    compile_tables([table], tmp_path)
    source = table.to_latex()
    assert re.findall(r"^(\d+) \\\\", source, re.MULTILINE) == list(map(str, range(500)))
    assert source.count(r"index \\") == source.count(r"\begin{tabular}") > 1


def test_many_columns_are_split_into_panels_that_repeat_the_key(tmp_path):
    fields = [Field("corpus"), Field("size", "d"), *(Field(f"g{i}", "d") for i in range(30))]
    table = build_table(fields, [["leo", size, *range(9000, 9030)] for size in (1, 2)])
    compile_tables([table], tmp_path)
    source = table.to_latex()
    assert source.count("leo & 2 & ") == source.count(r"\begin{tabular}") > 1
    assert all(source.count(f" {value} ") == 2 for value in range(9000, 9030))


def test_row_higher_than_page_keeps_all_words(tmp_path):
    words = [f"w{index}" for index in range(3000)]
    table = build_table([Field("line", "d"), Field("utterance")], [[1, " ".join(words)]])
    compile_tables([table], tmp_path)
    assert re.findall(r"\bw\d+", table.to_latex()) == words


def test_character_unknown_to_pdflatex_stays_in_source_and_is_logged(tmp_path):
    table = build_table([Field("example")], [["猫 »Größe«"]])
    assert "猫 »Größe«" in table.to_latex()
    assert re.findall(r"satzbau Warning: (U\+\w+)", compile_tables([table], tmp_path)) == ["U+732B"]


def test_control_character_leaves_no_replacement_character_for_luatex_to_reject():
    source = build_table([Field("example")], [["a\x1bb"]]).to_latex()
    assert r"a{\fboxsep=0pt\fbox{?}}b" in source
    assert "\N{REPLACEMENT CHARACTER}" not in source
