"""Tests of the grammar notation: NLTK compatibility, shorthand and includes."""

import itertools
import re

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from satzbau.core import InputError, grammars
from satzbau.core.grammars import compile_text, format_rule, load_grammar_file
from satzbau.core.tagging.german.stts import STTS
from satzbau.core.textio import read_text


def format_rules(grammar):
    return [format_rule(grammar, rule) for rule in grammar.rules]


def read_with_nltk(text):
    probabilistic = re.search(r"(?m)^[^#]*\[[\d.]+\]", text)
    nltk_grammar = (nltk.PCFG if probabilistic else nltk.CFG).fromstring(text)
    rules = {
        (str(rule.lhs()), tuple((str(item), isinstance(item, str)) for item in rule.rhs())): (
            rule.prob() if probabilistic else None
        )
        for rule in nltk_grammar.productions()
    }
    return str(nltk_grammar.start()), list(rules.items())


def get_start_and_rules(grammar):
    return grammar.start, [((rule.lhs, rule.rhs), rule.probability) for rule in grammar.rules]


def test_reference_files_match_nltk(shared):
    patterns = "data/nltk-grammars/*.cfg", "data/nltk-grammars/*.pcfg", "bench/*.cfg"
    paths = [path for pattern in patterns for path in shared.glob(pattern)]
    assert len(paths) >= 10
    for path in paths:
        assert get_start_and_rules(load_grammar_file(path)) == read_with_nltk(read_text(path)), path


@pytest.mark.parametrize(
    "text",
    [
        "only -> \"only\" | only 'only'",
        "S/NP -> VP^<S> A-B A->B /x 1 _\nA->B -> 'a'",
        "S- -> 'a'\nT -> S-",
        "S ->'a''b'X\"c\"|Y|",
        "S -> | 'a' ||",
        "S -> A \\\n   B \\  \n | C\nC ->",
        "S \\\n -> A",
        "S -> '#' \"it's\" '\"' '\\' '|' '[1]' '‘a’' '%' '->'",
        "%start A\nS -> A\n  %start B\nA -> B\nB -> 'b'",
        "S -> [0.5] A | B [.5]\nA -> [1.]\nB -> 'b' [1]",
        "S -> A [0.333] | B [0.333] | C [0.333]",
        "S -> A [1.0] | B",
        "Größe -> Äß 名词\n\n\t# S -> 'no' \\\nÄß -> 'ü'",
        "start -> include terminals\ninclude -> start",
    ],
)
def test_edge_cases_match_nltk(text):
    assert get_start_and_rules(compile_text(text)) == read_with_nltk(text)


CLEAN = "Satz -> Größe 'a' | 'b'\nGröße -> 'c'\n"


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace("->", arrow) for arrow in ["→", "-->", "::=", "=>", "–>", "⟶", "\uf0e0"]),
        *(CLEAN.replace(" -> ", arrow) for arrow in ["->", "-->", "→", "::=", "-> ", "--> "]),
        *(re.sub("'(.)'", quotes, CLEAN) for quotes in [r"‘\1’", r"“\1”", r"„\1“", r"‚\1‘"]),
        *(CLEAN.replace(" ", space) for space in ["\t", "\xa0", "   "]),
        *(CLEAN.replace("\n", end) for end in ["\r\n", "\r", " # it's (\n", "\n\n  \n  "]),
        CLEAN.replace(" |", " # one\n\n  # two\n  |"),
        CLEAN.replace("ö", "o\u0308", 1),
        "\ufeff" + CLEAN,
        CLEAN.strip(),
        CLEAN.strip() + " \\",
    ],
)
def test_typographic_variants_compile_to_same_rules(text):
    grammar = compile_text(text)
    assert format_rules(grammar) == ["Satz -> Größe 'a'", "Satz -> 'b'", "Größe -> 'c'"]
    assert grammars.find_faults(grammar) == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_file_encoding_does_not_change_rules(tmp_path, encoding):
    (tmp_path / "g.cfg").write_bytes(CLEAN.replace("\n", "\r\n").encode(encoding))
    assert load_grammar_file(tmp_path / "g.cfg").rules == compile_text(CLEAN).rules


def test_rules_record_their_origin(write):
    write("core.cfg", "\nNP -> 'NN'")
    path = write("g.cfg", "%include 'core.cfg'\nS -> NP+\n\n  | 'ITJ'  # oh\n")
    assert [tuple(rule.origin) for rule in load_grammar_file(path).rules] == [
        (str(path.with_name("core.cfg")), 2, "NP -> 'NN'"),
        *[(str(path), 2, "S -> NP+")] * 3,
        (str(path), 4, "| 'ITJ'  # oh"),
    ]


def test_equal_expansions_are_one_rule():
    grammar = compile_text("%terminals ADV NN\nNP -> ADV? ADV? NN")
    assert format_rules(grammar) == ["NP -> ADV ADV NN", "NP -> ADV NN", "NP -> NN"]
    assert grammars.find_faults(grammar) == []


def test_each_repetition_has_one_helper():
    grammar = compile_text("%terminals A B N\nS -> B? A* N | A+\nS -> B?  'A'* N")
    assert grammar.helpers == {"A+", "A+#2"}
    assert format_rules(grammar) == [
        *("S -> B A+ N", "S -> B N", "S -> A+ N", "S -> N", "A+ -> A", "A+ -> A+ A"),
        *("S -> A+", "A+ -> A", "A+ -> A+ A"),
    ]


def test_only_a_whole_alternative_becomes_empty():
    assert all(rule.rhs for rule in compile_text("S -> 'a'* ('b' | ) 'c'").rules)
    assert format_rules(compile_text("S -> 'a'?")) == ["S -> 'a'", "S ->"]


expressions = st.recursive(
    st.sampled_from("ab"),
    lambda inner: st.one_of(
        st.tuples(inner, inner).map(" ".join),
        st.tuples(inner, inner).map(lambda pair: "({} | {})".format(*pair)),
        st.tuples(inner, st.sampled_from("?*+")).map(lambda pair: "({}){}".format(*pair)),
    ),
    max_leaves=6,
)


def enumerate_language(grammar, max_length):
    strings = {name: set() for name in grammar.nonterminals}
    size = -1
    while size != (size := sum(map(len, strings.values()))):
        for rule in grammar.rules:
            prefixes = {""}
            for name, terminal in rule.rhs:
                parts = {name} if terminal else strings[name]
                prefixes = {a + b for a in prefixes for b in parts if len(a + b) <= max_length}
            strings[rule.lhs] |= prefixes
    return strings[grammar.start]


def has_nullable_repetition(expression):
    """Return whether the operand of any `*` or `+` matches the empty string."""
    regex, starts = expression.replace(" ", ""), []
    for index, character in enumerate(regex):
        if character == "(":
            starts.append(index)
        elif character == ")":
            operand = regex[starts.pop() : index + 1]
            if regex[index + 1 : index + 2] in ("*", "+") and re.fullmatch(operand, ""):
                return True
    return False


@given(expressions)
def test_shorthand_matches_regular_expression(expression):
    text = f"%terminals a b\nS -> {expression}"
    if has_nullable_repetition(expression):
        with pytest.raises(InputError, match="can be empty"):
            compile_text(text)
        return
    grammar = compile_text(text)
    pattern = re.compile(expression.replace(" ", ""))
    strings = ("".join(s) for n in range(5) for s in itertools.product("ab", repeat=n))
    assert enumerate_language(grammar, 4) == set(filter(pattern.fullmatch, strings))


def test_probability_formats_are_parsed_and_duplicates_summed():
    grammar = compile_text("S -> 'a' [1e-05] | 'b' [0,25] | 'c' [ 0.49999 ] | 'b' [0.25]")
    assert [rule.probability for rule in grammar.rules] == [1e-05, 0.5, 0.49999]


def test_stts_is_declared():
    grammar = compile_text("%include stts.cfg\nS -> NN $, NE $?? '$.' 'KOUS_weil'")
    assert grammar.declared_terminals == set(STTS)
    assert len(STTS) == 54
    assert grammar.terminals == ("NN", "$,", "NE", "$?", "$.", "KOUS_weil")


def test_includes_are_merged_once_each(write):
    core = write("parts/core.cfg", "NP -> NN ADJA*\n%include 'stts.cfg'")
    write("parts/left.cfg", "%include 'core.cfg'\nNP -> NE")
    path = write("g.cfg", '%include "parts/left.cfg"\n%include parts/core\nS -> NP\nNP -> PPER')
    grammar = load_grammar_file(path)
    assert (grammar.name, grammar.start, len(grammar.rules)) == ("g", "S", 7)
    assert [file.name for file in grammar.files] == ["g.cfg", "left.cfg", "core.cfg", "stts.cfg"]
    assert grammar.files[2] == core
    assert grammars.find_faults(grammar) == []


def test_local_include_shadows_shipped_file(write):
    write("stts.cfg", "%terminals OWN")
    assert load_grammar_file(write("g.cfg", "%include stts\nS -> OWN")).declared_terminals == {
        "OWN"
    }


@pytest.mark.parametrize(
    ("base", "main", "start"),
    [
        ("S -> NP\nNP -> 'n'", "%include base\nNP -> 'm'", "S"),
        ("NP -> 'n'", "%include base\nS -> NP", "S"),
        ("%start S\nNP -> 'n'\nS -> NP", "%include base\nT -> S", "S"),
        ("%start S\nS -> 'n'", "%start T\n%include base\nT -> S", "T"),
        ("S -> 'n'", "%include base", "S"),
    ],
)
def test_start_symbol_with_includes(write, base, main, start):
    write("base.cfg", base)
    assert load_grammar_file(write("main.cfg", main)).start == start


def test_custom_reader_is_used_for_includes(tmp_path):
    files = {"g.cfg": "%include old\n%include stts\nS -> NP", "old.cfg": "NP -> NN"}

    def read(path):
        if path.name not in files:
            raise InputError("not in this revision", code="file-not-found")
        return files[path.name]

    assert format_rules(load_grammar_file(tmp_path / "g.cfg", read=read)) == ["NP -> NN", "S -> NP"]


def test_missing_grammar_error_suggests_name(write):
    path = write("mine.cfg", CLEAN)
    for misspelt, expected in [("sov_2", "sov_v2"), (path.with_suffix(""), path)]:
        with pytest.raises(InputError, match=re.escape(f"Did you mean {expected}?")):
            load_grammar_file(misspelt)
    codes = dict.fromkeys(["x" * 5000, "a\0b"], "file-not-found")
    for name, code in (codes | dict.fromkeys([path.parent, ""], "unreadable-file")).items():
        with pytest.raises(InputError) as caught:
            load_grammar_file(name)
        assert caught.value.code == code


def test_repr_and_html_escape_names():
    grammar = compile_text("S -> '<script>' | A\nA -> 'a'", "<g>")
    assert repr(grammar) == "<Grammar <g>: 3 rules, 2 nonterminals, 2 terminals, start S>"
    page = grammar._repr_html_()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page and "<g>" not in page
