"""Tests of the `parse` command."""

import csv
import io
import math
import re
from xml.etree import ElementTree

import nltk
import numpy as np
import pytest

import satzbau
from satzbau.core.grammars import compile_text

GERMAN = """
%include "stts.cfg"
%start S
S -> NP VVFIN NP? ADV*
NP -> ART? ADJA* NN | PPER
"""
BINARY = "S -> S S | 'a'"


@pytest.fixture
def run_parse(cli, write):
    return lambda grammar, *arguments: cli("parse", "-g", write("g.cfg", grammar), *arguments)


def get_only_sentence(run):
    assert run.code == 0, run.err
    (sentence,) = run.json["sentences"]
    return sentence


def test_atis_matches_published_parse_counts(cli, shared):
    directory = shared / "data/nltk-grammars"
    published = re.findall(
        r"^(\d+) :", (directory / "atis_sentences.txt").read_text("latin-1"), re.M
    )
    run = cli("parse", "-g", directory / "atis.cfg", "-c", shared / "bench/atis.tags", "--json")
    assert len(published) == 98
    assert [sentence["parses"] for sentence in run.json["sentences"]] == list(map(int, published))


@pytest.mark.parametrize(
    ("grammar", "text", "parses", "probability", "tree"),
    [
        ("S -> 'a' 'b' 'c' [0.3] | 'a' [0.7]", "a b c", 1, 0.3, "(S a b c)"),
        ("S -> A 'b' [1.0]\nA -> 'a' [0.5] | [0.5]", "b", 1, 0.5, "(S (A) b)"),
        ("S -> S [0.5] | 'x' [0.5]", "x", "infinite", 1.0, "(S x)"),
        ("%terminals ADV NN\nNP -> ADV? ADV? NN", "ADV NN", 1, 1 / 3, "(NP ADV NN)"),
        ("S -> 'a' S |", "", 1, 0.5, "(S)"),
        ("S -> '(' 'a'+", "( a a", 1, 0.25, "(S -LRB- a a)"),
    ],
)
def test_parse_counts_probabilities_and_trees(run_parse, grammar, text, parses, probability, tree):
    sentence = get_only_sentence(run_parse(grammar, "--tags", text, "--json"))
    assert (sentence["parses"], sentence["tree"]) == (parses, tree)
    assert math.exp(sentence["log_probability"]) == pytest.approx(probability)


def test_tag_is_not_split_into_two_terminals(run_parse):
    grammar = "%terminals APPR ART APPRART NN\nPP -> APPR ART NN"
    assert get_only_sentence(run_parse(grammar, "--tags", "APPRART NN", "--json"))["parses"] == 0


@pytest.mark.parametrize("flags", [[], ["--tags"]])
def test_no_parse_is_distinct_from_unknown_tag(run_parse, flags):
    failed, misspelt = run_parse(GERMAN, "NN ART", *flags), run_parse(GERMAN, "NN FOO", *flags)
    assert (failed.code, misspelt.code) == (0, 2)
    assert "no parse" in failed.out
    assert "unknown" not in failed.out + failed.err
    assert "unknown tag FOO" in misspelt.err


def test_partially_tagged_text_is_rejected(run_parse):
    run = run_parse(GERMAN, "wir/PPER schlafen")
    assert run.code == 2
    assert "Give every word its tag" in run.err


def test_dropped_utterances_are_counted(run_parse, write):
    run = run_parse(GERMAN, "-c", write("c.txt", "der Hund schläft .\nja .\n"), "--json")
    assert len(run.json["sentences"]) == 1
    assert "Left out: 1 of 2 utterances" in run.err


def test_long_string_probability_does_not_underflow(run_parse):
    sentence = get_only_sentence(
        run_parse("S -> 'a' S [0.001] | 'a' [0.999]", "a " * 200, "--json")
    )
    assert sentence["log_probability"] == pytest.approx(199 * math.log(0.001) + math.log(0.999))


def test_large_parse_counts_are_exact(run_parse):
    assert (
        get_only_sentence(run_parse(BINARY, "a " * 60, "--json"))["parses"]
        == math.comb(118, 59) // 60
    )
    squaring = "".join(f"A{i} -> A{i + 1} A{i + 1}\n" for i in range(14))
    grammar = f"S -> A0 'a'\n{squaring}A14 -> | B\nB ->"
    assert get_only_sentence(run_parse(grammar, "a", "--json"))["parses"] == 2**2**14
    assert "1.190e+4932 parses" in run_parse(grammar, "a", "--format", "text").out


def test_corpus_output_keeps_order_and_reports_unknown_tags(run_parse, write):
    corpus = write("c.tags", "a a a\nb\n\na\na a a\n")
    sentences = run_parse(BINARY, "-c", corpus, "--json").json["sentences"]
    assert [(s["line"], s["parses"], s["failure"]) for s in sentences] == [
        (1, 2, None),
        (2, 0, "unknown tag b"),
        (4, 1, None),
        (5, 2, None),
    ]
    assert (sentences[1]["tree"], sentences[1]["log_probability"]) == (None, None)
    lines = run_parse(BINARY, "-c", corpus, "--format", "brackets").out.splitlines()
    assert lines == [sentence["tree"] or "(())" for sentence in sentences]
    rows = csv.DictReader(io.StringIO(run_parse(BINARY, "-c", corpus, "--format", "csv").out))
    assert [row["parses"] for row in rows] == ["2", "0", "1", "2"]


def test_tree_batches_return_each_utterances_tree(write):
    lines = [" ".join(f"{index:b}") for index in range(700)]
    grammar = compile_text("S -> ('0' | '1')+")
    sentences = satzbau.parse(grammar, corpus=write("c.tags", "\n".join(lines))).sentences
    assert str(sentences[-1].tree) == f"(S {lines[-1]})"
    assert [str(sentence.tree) for sentence in sentences] == [f"(S {line})" for line in lines]


def test_training_replaces_file_probabilities(run_parse, write):
    grammar, corpus = "S -> 'a' [0.1] | 'b' [0.1] | 'c' [0.8]", write("c.tags", "a\na\na\nb\n")
    trained = get_only_sentence(run_parse(grammar, "a", "--train", corpus, "--json"))
    assert trained["log_probability"] == pytest.approx(math.log(0.75))
    unseen = get_only_sentence(run_parse(grammar, "c", "--train", corpus, "--json"))
    assert (unseen["parses"], unseen["log_probability"], unseen["tree"]) == (1, None, "(S c)")


def test_k_best_trees_match_nltk(run_parse):
    grammar = "S -> S S [0.3] | S 'a' [0.15] | 'a' S [0.05] | 'a' [0.5]"
    oracle = nltk.InsideChartParser(nltk.PCFG.fromstring(grammar)).parse(["a"] * 4)
    best = sorted((tree.prob() for tree in oracle), reverse=True)[:7]
    trees = get_only_sentence(run_parse(grammar, "a a a a", "-k", 7, "--json"))["trees"]
    assert [math.exp(tree["log_probability"]) for tree in trees] == pytest.approx(best)
    assert len({tree["tree"] for tree in trees}) == 7


@pytest.mark.parametrize("text", ["der Hund schläft.", "der/ART Hund/NN schläft/VVFIN ./$."])
def test_tree_leaves_are_words(run_parse, text):
    assert get_only_sentence(run_parse(GERMAN, text, "--json"))["tree"] == (
        "(S (NP (ART der) (NN Hund)) (VVFIN schläft))"
    )
    assert run_parse(GERMAN, text).out.split("\n\n")[1].splitlines() == [
        "        S",
        "   ┌────┴─────┐",
        "   NP         │",
        " ┌─┴──┐       │",
        "ART   NN    VVFIN",
        "der  Hund  schläft",
    ]


def test_split_terminal_adds_note(run_parse):
    grammar, text = "S -> 'KOUS_weil' 'PPER' 'VVFIN'", "weil du kommst"
    assert "Add --split weil" in run_parse(grammar, text).err
    assert get_only_sentence(run_parse(grammar, text, "--split", "weil", "--json"))["parses"] == 1


@pytest.mark.parametrize(
    ("text", "prefix", "expected", "could_end", "phrases"),
    [
        ("ART ADJA VVFIN PPER", 2, {"ADJA", "NN"}, False, [(3, 4, "NP")]),
        ("ART NN", 2, {"VVFIN"}, False, [(0, 2, "NP")]),
        ("VVFIN PPER", 0, {"ART", "ADJA", "NN", "PPER"}, False, [(1, 2, "NP")]),
        ("PPER VVFIN ADV ITJ ART NN", 3, {"ADV"}, True, [(0, 3, "S"), (4, 6, "NP")]),
    ],
)
def test_diagnosis_reports_prefix_continuations_and_phrases(
    run_parse, text, prefix, expected, could_end, phrases
):
    diagnosis = get_only_sentence(run_parse(GERMAN, text, "--json"))["diagnosis"]
    assert (diagnosis["prefix"], set(diagnosis["expected"])) == (prefix, expected)
    assert diagnosis["could_end"] == could_end
    assert [(p["start"], p["stop"], *p["names"]) for p in diagnosis["phrases"]] == phrases


def test_diagnosis_ignores_unproductive_rules(run_parse):
    sentence = get_only_sentence(
        run_parse("S -> 'a' 'b' Loop | 'a' 'c'\nLoop -> 'a' Loop", "a b", "--json")
    )
    assert (sentence["diagnosis"]["prefix"], sentence["diagnosis"]["expected"]) == (1, ["c"])
    assert "derives no string" in run_parse("S -> S 'a'", "a").out


def test_svg_latex_and_html_escape_text(run_parse):
    grammar, text = "S_1 -> '<b>&' '$,' '\\x]%'", "<b>& $, \\x]%"
    drawing = ElementTree.fromstring(run_parse(grammar, text, "--format", "svg").out)
    assert [node.text for node in drawing if node.text] == ["S_1", *text.split()]
    assert (
        r"[{S\_1} [{\textless{}b\textgreater{}\&}] [{\$,}] [{\textbackslash{}x{]}\%}]]"
        in run_parse(grammar, text, "--format", "latex").out
    )
    page = satzbau.parse(compile_text(grammar), text)._repr_html_()
    assert "<svg" in page
    assert "<b>" not in page


def test_wide_tree_renders_as_outline():
    tree = satzbau.parse(compile_text(GERMAN), "der/ART Hund/NN bellt/VVFIN").sentences[0].tree
    assert tree.to_text(10) == "S\n├ NP\n│ ├ ART  der\n│ └ NN  Hund\n└ VVFIN  bellt"


def test_deep_tree_renders_in_every_format():
    chain = "".join(f"A{i} -> A{i + 1}\n" for i in range(20))
    result = satzbau.parse(compile_text(f"{chain}A20 -> 'a' A0 | 'b'"), "a " * 60 + "b")
    tree = result.sentences[0].tree
    for form in (str(tree), repr(tree), tree.to_text(10**6), tree.to_latex(), tree._repr_svg_()):
        assert form.count("A20") == 61


@pytest.mark.parametrize(
    ("arguments", "error_code"),
    [
        ([], "missing-argument"),
        (["a", "-c", "c.tags"], "conflicting-options"),
        (["a", "-k", "0"], "out-of-range"),
        (["", "--format", "svg"], "no-parse"),
    ],
)
def test_invalid_arguments_exit_2(run_parse, arguments, error_code):
    run = run_parse(BINARY, *arguments)
    assert (run.code, run.out, run.error_code) == (2, "", error_code)


def test_overlong_text_exits_2(run_parse):
    run = run_parse(BINARY, "a " * 501)
    assert (run.code, run.out) == (2, "")
    assert "501" in run.error.cause


def test_lower_case_terminals_are_not_stts():
    grammar = compile_text("S -> 'ab' 'art'")
    assert satzbau.parse(grammar, "art ab").sentences[0].tags == ["art", "ab"]
    assert satzbau.generate(grammar).parsed is None
    with pytest.raises(satzbau.InputError, match="unknown tag wir"):
        satzbau.parse(grammar, "wir essen")


def test_one_unknown_terminal_keeps_stts_tagging():
    grammar = compile_text(GERMAN + "S -> NP 'VVFN'")
    assert satzbau.parse(grammar, "wir schlafen").sentences[0].tags == ["PPER", "VVFIN"]


def test_bracket_format_preserves_braces():
    grammar = compile_text("S -> '{' X+ '{0}'\nX -> '}' |  'x'")
    bare, with_words = satzbau.parse(grammar, ["{ } x {0}", "a/{ {}/} b/{0}"]).sentences
    assert str(bare.tree) == "(S { (X }) (X x) {0})"
    assert str(with_words.tree) == "(S ({ a) (X (} {})) ({0} b))"


def test_tree_layout_follows_terminal_width(run_parse, monkeypatch):
    wide = run_parse("S -> 'word'+", "word " * 12).out
    monkeypatch.setenv("COLUMNS", "40")
    narrow = run_parse("S -> 'word'+", "word " * 12).out
    assert "┌" in wide
    assert narrow.count("├ word") == 11


def test_latex_prevents_ligatures():
    tree = satzbau.parse(compile_text("S -> '--' '!`' ',,'"), "-- !` ,,").sentences[0].tree
    assert "[{-{}-}] [{!{}`}] [{,{},}]" in tree.to_latex()


def test_parse_accepts_any_iterable():
    assert satzbau.parse(compile_text(BINARY), np.array(["a", "a a"])).parsed == 2


@pytest.mark.parametrize("length", [19, 20, 21, 60, 70])
def test_diagnosis_prefix_is_exact_for_long_strings(length):
    texts = ["a " * length, "a " * length + "b b" + " a" * 300]
    short, long = satzbau.parse(compile_text("S -> 'a' S | 'b'"), texts).sentences
    assert (short.diagnosis.prefix, long.diagnosis.prefix) == (length, length + 1)


def test_lexical_grammar_parses_the_words_of_a_text_file(write):
    grammar = compile_text("S -> 'wir' 'essen' 'Kuchen'")
    result = satzbau.parse(grammar, corpus=write("c.txt", "wir essen Kuchen"))
    assert [sentence.parses for sentence in result.sentences] == [1]
    assert any("--tagset words" in note for note in result.notes)
