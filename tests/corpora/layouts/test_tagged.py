"""Tests of tagged text, bare tags, trees and files of yields."""

import pytest

from satzbau.core import InputError
from satzbau.core.corpora import Tree, parse_tree

SENTENCES = [
    [("die", "ART"), ("Katze", "NN"), ("frisst", "VVFIN"), (".", "$.")],
    [
        ("sie", "PPER"),
        ("meint", "VVFIN"),
        (",", "$,"),
        ("er", "PPER"),
        ("geht", "VVFIN"),
        ("?", "$."),
    ],
]
EXPECTED = [
    ("die Katze frisst", "ART NN VVFIN", "."),
    ("sie meint , er geht", "PPER VVFIN $, PPER VVFIN", "?"),
]


def format_sentences(token, separator, sentence):
    return "".join(
        sentence.format(
            separator.join(token.format(w=w, t=t, i=i) for i, (w, t) in enumerate(pairs, 1)), n=n
        )
        for n, pairs in enumerate(SENTENCES, 1)
    )


@pytest.mark.parametrize("name", ["a.txt", "a.tagged", "a.tsv", "a.conll", "a.tags", "a"])
@pytest.mark.parametrize(
    ("layout", "token", "separator", "sentence"),
    [
        ("word/tag", "{w}/{t}", " ", "{}\n"),
        ("word/tag", "{w}/{t}/{w}", " ", "{}\n"),
        ("word/tag", "{w}/{w}/{t}", " ", "{}\n"),
        ("word/tag", "{w}/{t}", " ", "{} "),
        ("word/tag", "{w}/{t}", "\n", "{}\n\n"),
        ("word_tag", "{w}_{t}", " ", "{}\n"),
        ("word|tag", "{w}|{t}", " ", "{}\n"),
        ("columns", "{w}\t{t}\t<unknown>", "\n", "{}\n"),
        ("columns", "{w}\t{t}", "\n", "{}\n\n"),
        ("columns", "{w} {t}", "\n", "{}\n\n"),
        ("columns", "{w}\t{w}\t{t}", "\n", '<s id="{n}">\n{}\n</s>\n'),
        ("columns", "{i}\t{w}\t{t}", "\n", "{}\n"),
        ("conllu", "{i}\t{w}\t_\t_\t{t}\t_\t_\t_\t_\t_", "\n", "# sent_id = {n}\n{}\n\n"),
        ("trees", "({t} {w})", " ", "(S {})\n"),
        ("trees", "({t} {w})", "\n    ", "( (S\n    {}) )\n\n"),
        ("trees", "({t}-HD {w})", "", "(VROOT(S{})) "),
        ("trees", "[{t} {w}]", " ", "[S {}]\n"),
    ],
)
def test_tags_are_kept(read_file, get_rows, name, layout, token, separator, sentence):
    result = read_file(name, format_sentences(token, separator, sentence))
    assert (result.layouts, result.kind) == ((layout,), "tagged")
    assert get_rows(result.corpus, "words tags terminator") == EXPECTED


def test_tagged_text_may_have_labels(read_file, get_rows):
    result = read_file("a.txt", format_sentences("{w}/{t}", " ", "{n}. CHI: {}\n"))
    assert result.layouts == ("speakers word/tag",)
    assert get_rows(result.corpus, "words tags terminator") == EXPECTED
    assert get_rows(result.corpus, "role") == ["Target_Child"] * 2


def test_other_tagsets_and_separators_in_words(read_file, get_rows):
    corpus = read_file("a.txt", "``/`` he/pps ate/vbd 1/2/cd of/in it/ppo ''/'' ./.\n").corpus
    assert get_rows(corpus, "words tags") == [("he ate 1/2 of it", "pps vbd cd in ppo")]


@pytest.mark.parametrize("title", ["token\ttag\n", "Erste Aufnahme\n\n"])
def test_title_of_columns_is_skipped(read_file, get_rows, title):
    text = title + format_sentences("{w}\t{t}", "\n", "{}\n")
    assert get_rows(read_file("a.txt", text).corpus, "words tags terminator") == EXPECTED


@pytest.mark.parametrize(
    "lines",
    [["ART NN VVFIN", "PPER VVFIN $."], ["DT NN VBZ", "PRP VBD IN PRP"], ["DET NOUN", "PRON VERB"]],
)
@pytest.mark.parametrize("prefix", ["", "({}) "])
def test_bare_tags_are_terminals(read_file, get_rows, lines, prefix):
    text = "".join(f"{prefix.format(n)}{line}\n" for n, line in enumerate(lines, 1))
    result = read_file("a.txt", text)
    assert (result.kind, get_rows(result.corpus, "tags")) == ("terminals", lines)


@pytest.mark.parametrize(
    "line", ["KOUS_weil VAFIN_sein", "NP/N N S/NP", "( ( ) ) ( )", "1 a b", "MOT: a b", "a_1 b_2"]
)
def test_tags_file_stays_as_written(read_file, get_rows, line):
    assert get_rows(read_file("a.tags", f"{line}\n" * 5).corpus, "tags") == [line] * 5


def test_penn_conventions(read_file, get_rows):
    text = (
        "*x* a header *x*\n( (S (NP-SBJ-1 (PRP she))\n  (VP (VBD tried) (S (NP-SBJ (-NONE- *-1))\n"
        "    (VP=2 (TO to) (-LRB- -LRB-) (VB go))))\n  (. .) ))\n"
    )
    corpus = read_file("a.mrg", text).corpus
    assert get_rows(corpus, "words tags line") == [("she tried to go", "PRP VBD TO VB", 2)]
    infinitive = Tree("S", (Tree("VP", (Tree("TO", ("to",)), Tree("VB", ("go",)))),))
    predicate = Tree("VP", (Tree("VBD", ("tried",)), infinitive))
    assert parse_tree(corpus.tree[0]) == Tree(
        "S", (Tree("NP", (Tree("PRP", ("she",)),)), predicate)
    )


def test_stts_bracket_tag_is_not_a_bracket(read_file, get_rows):
    corpus = read_file("a.txt", '(S ($( ") (PPER er) (VVFIN geht) ($( )))\n').corpus
    assert get_rows(corpus, "tags") == ["PPER VVFIN"]


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        ("(S (NP ART NN) VVFIN)", "terminals", "ART NN VVFIN"),
        ("(S (NP die Katze) (VP frisst Fisch))", "transcript", "die Katze frisst Fisch"),
    ],
)
def test_tree_without_preterminals(read_file, get_rows, text, kind, words):
    result = read_file("a.txt", text)
    assert (result.kind, get_rows(result.corpus, "words tree")) == (kind, [(words, text)])


@pytest.mark.parametrize("second", ["(S (NN Hund)", "(S (NN Hund)))", "(S (NN Hund)) bellt"])
def test_unbalanced_tree_reports_its_line(read_file, second):
    with pytest.raises(InputError) as raised:
        read_file("a.txt", f"(S (NN Katze))\n{second}\n(S (NN Maus))\n")
    assert (raised.value.code, raised.value.line) == ("tree-syntax", 2)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a cat sleeps .\nit purrs\n", ["a cat sleeps .", "it purrs"]),
        ("1 a cat\n2.0 it purrs\n0 never\n", ["a cat", "it purrs", "it purrs"]),
        ("2 cats sleep\nit purrs\n", ["2 cats sleep", "it purrs"]),
    ],
)
def test_yields_with_and_without_counts(read_file, get_rows, text, expected):
    result = read_file("a.yld", text)
    assert (result.kind, get_rows(result.corpus, "tags")) == ("terminals", expected)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("0.5 a b\n", "invalid-count"),
        ("1e12 a b\n", "limit-exceeded"),
        ("1 0 1\n", "ambiguous-layout"),
    ],
)
def test_invalid_counts_are_errors(read_file, text, code):
    with pytest.raises(InputError) as raised:
        read_file("a.yld", text)
    assert raised.value.code == code


def test_tags_file_with_strings_of_equal_length_has_no_columns(read_file):
    lines = ["p v p", "n v n", "d v p"] * 5
    corpus = read_file("a.tags", "\n".join(lines)).corpus
    assert [" ".join(corpus.tags_of(index)) for index in range(len(corpus))] == lines
