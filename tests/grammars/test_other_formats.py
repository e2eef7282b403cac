"""Names, quotes and weights as other tools write them, and the `.lt` and `.gr` formats."""

import math

import pytest

from satzbau.core import InputError, pcfg
from satzbau.core.grammars import (
    Symbol,
    compile_text,
    find_faults,
    get_warnings,
    load_grammar_file,
    to_io,
    to_text,
)


@pytest.mark.parametrize(
    ("name", "text", "sentence", "probability"),
    [
        ("g.pcfg", "NP -> PRP$ NN [1.0]\nPRP$ -> 'my' [1.0]\nNN -> 'hat' [1.0]", "my hat", 1),
        ("g.cfg", "S -> WP$? -LRB- @X\nWP$->'whose'\n-LRB- -> 'a'\n@X -> 'b'", "whose a b", 0.5),
        ("g.cfg", r"""S -> 'geht\'s' 'hab\'' "\"so\"" '\'ne'""", """geht's hab' "so" 'ne""", 1),
        ("g.cfg", "S -> 'Opa' V\nV -> 'liest ein  Buch'", "Opa liest ein Buch", 1),
        ("g.cfg", "S -> 'na ja'+ 'gut'", "na ja na ja gut", 0.25),
        ("g.pcfg", "S -> 'geh' P [1]\nP -> 'doch mal' [0.4] | \"\" [0.6]", "geh", 0.6),
        ("g.lark", 'start: D "cat"\nD: "this" | Q\nQ: "any" | "no"\n%ignore " "', "no cat", 1 / 3),
        ("g.lark", 'start: N\nN: STEM "s"?\nSTEM: "cat" | /[bh]at/', "hats", 1 / 6),
        ("g.lark", 'start: "New York" | "Rome"', "New York", 0.5),
        ("g.pcfg", "S -> 'x' [6] | 'y' [2]", "x", 0.75),
        ("g.pcfg", "S -> 'x' [0.3] | 'y' [0.1]", "x", 0.75),
        ("g.lt", "1 0.5 S --> NP V\n6 0.5 NP --> D N\n2 0.5 NP --> P", "D N V", 0.75),
        ("g.lt", "# run 0\nS --> NP .\n3\tNP --> PRP$ #\n\nNP --> P\n. --> !", "PRP$ # !", 0.75),
        ("g.txt", "1.0 S --> a\r\n3e0 S --> b\r\n", "b", 0.75),
        ("g.gr", "# rules\n6\tNP\tD N  # noun\n2 NP P\n1\tROOT\tNP V", "D N V", 0.75),
    ],
)
def test_grammar_gives_the_expected_probability(write, name, text, sentence, probability):
    grammar = load_grammar_file(write(name, text))
    strings = pcfg.Strings.from_sequences([sentence.split()])
    inside = pcfg.parse(grammar, strings).compute_inside(pcfg.get_rule_probabilities(grammar))
    assert math.exp(inside.log_probabilities[0]) == pytest.approx(probability)
    assert [fault for fault in find_faults(grammar) if not fault.is_remark] == []


def test_unnormalised_weights_get_one_note():
    grammar = compile_text("S -> A [3] | 'b' [1]\nA -> 'a' [2]")
    assert [fault.kind for fault in find_faults(grammar)] == ["weights"]
    assert "normalised" in get_warnings(grammar)[0]


def test_unescaped_apostrophes_get_a_note():
    assert "apostrophe" in get_warnings(compile_text("S -> 'it's' 'he's'"))[0]


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("g.lt", "S --> a\nS -> b", "grammar-syntax"),
        ("g.lt", "S --> a\nx S --> b", "grammar-syntax"),
        ("g.lt", "S --> a\n-1 S --> b", "invalid-probability"),
        ("g.gr", "1 S a\nS b", "grammar-syntax"),
        ("g.gr", "1 S a\n1 S -> b", "grammar-syntax"),
    ],
)
def test_invalid_line_is_located(write, name, text, code):
    with pytest.raises(InputError) as error:
        load_grammar_file(write(name, text))
    assert (error.value.code, error.value.line) == (code, 2)


def test_io_export_puts_the_start_first_and_separates_the_namespaces():
    grammar = compile_text("%start S\nonly -> 'only'\nS -> only 1+\n1 -> 'a' 'b'")
    assert to_io(grammar).splitlines() == [
        "1.0 S --> only_2 X1_plus",
        "1.0 only_2 --> only",
        "1.0 X1_plus --> X1",
        "1.0 X1_plus --> X1_plus X1",
        "1.0 X1 --> T_a T_b",
        "1.0 T_a --> a",
        "1.0 T_b --> b",
    ]


def test_io_export_keeps_weights_and_pseudocounts(write):
    text = "0.25 0.1 S --> PRP$ PRP$\n0.75 S --> c\n1.0 2.0 PRP$ --> a\n"
    assert to_io(load_grammar_file(write("g.lt", text))) == text


@pytest.mark.parametrize("text", ["S -> 'a' |", "S -> A"])
def test_io_export_refuses_what_io_would_misread(text):
    with pytest.raises(InputError) as error:
        to_io(compile_text(text))
    assert error.value.code == "unsupported-rule"


def test_nltk_export_restores_treebank_names(write):
    grammar = load_grammar_file(write("g.lt", "1 S --> PRP$ PRP .\nPRP$ --> a\nPRP --> b\n. --> c"))
    assert compile_text(to_text(grammar)).rules == grammar.rules


def test_nltk_export_restores_instances_and_the_features_of_terminals():
    grammar = compile_text("%feature n sg pl\nS -> N[n=?n] 'V'[n=?n]+\nN[n=?n] -> 'NN'[n=?n]")
    restored = compile_text(to_text(grammar))
    assert restored.rules == grammar.rules
    assert restored.get_category(Symbol("V[n=pl]", True)) == ("V", (("n", "pl"),))
