"""Tests of CoNLL-U Plus, spaCy's whitespace tokens and tags in the wrong column."""

import pytest

from satzbau.core import InputError

TOKENS = [("die", "DET", "ART"), ("Kuh", "NOUN", "NN"), ("frisst", "VERB", "VVFIN")]
EXPECTED = [("die Kuh frisst", "ART NN VVFIN")]


def format_sentence(template):
    rows = (template.format(i=i, w=w, u=u, x=x) for i, (w, u, x) in enumerate(TOKENS, 1))
    return "\n".join(rows).replace(" ", "\t") + "\n\n"


@pytest.mark.parametrize(
    ("columns", "template"),
    [
        ("ID FORM UPOS XPOS LEMMA FEATS HEAD DEPREL DEPS MISC", "{i} {w} {u} {x} l _ _ _ _ _"),
        ("ID FORM XPOS PARSEME:MWE", "{i} {w} {x} *"),
        ("XPOS FORM", "{x} {w}"),
    ],
)
def test_declared_columns_are_used(read_file, get_rows, columns, template):
    text = f"# global.columns = {columns}\n" + 2 * format_sentence(template)
    assert get_rows(read_file("a.conllup", text).corpus, "words tags") == 2 * EXPECTED


@pytest.mark.parametrize(("columns", "line"), [("ID XPOS", 1), ("ID FORM XPOS", 2)])
def test_wrong_declaration_is_an_error(read_file, columns, line):
    with pytest.raises(InputError) as raised:
        read_file("a.conllu", f"# global.columns = {columns}\n" + format_sentence("{i} {w}"))
    assert (raised.value.code, raised.value.line) == ("conllu-syntax", line)


@pytest.mark.parametrize("tags", ["{x} _", "{x} {u}", "{x} {x}", "N {x}"])
def test_stts_is_found_in_either_column(read_file, get_rows, tags):
    result = read_file("a.conllu", format_sentence(f"{{i}} {{w}} _ {tags} _ _ _ _ _"))
    assert get_rows(result.corpus, "words tags") == EXPECTED
    assert (result.analysis is not None) == ("{u}" in tags)


@pytest.mark.parametrize("space", [" ", "  ", "\n", "\n\n", "\t", "\xa0", "_"])
def test_whitespace_token_is_skipped(read_file, get_rows, space):
    rows = [
        "1\tKühe\tKuh\tNOUN\tNN\t_\t3\tsb\t_\t_",
        f"2\t{space}\t{space}\tSPACE\t_SP\t_\t1\tdep\t_\t_",
        "3\tfressen\tfressen\tVERB\tVVFIN\t_\t0\tROOT\t_\t_",
    ]
    result = read_file("a.conllu", "\n".join(rows))
    assert get_rows(result.corpus, "words tags") == [("Kühe fressen", "NN VVFIN")]
    assert result.analysis[0].endswith("\t1")
