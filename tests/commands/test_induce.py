"""`induce` and bracket scores, on model-written strings and trees."""

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import satzbau
from satzbau import Preparation
from satzbau.core import grammars, pcfg

STRINGS = "a b\na b\na b a\nb\n"
TREES = """\
(ROOT (S (NP (DT the) (NN dog)) (VP (VBD saw) (NP (NP (DT a) (NN cat)) (PP (IN in) (NP (NN bed)))))))
(ROOT (S (NP (PRP$ my) (NN cat)) (VP (VBD ran))))
(ROOT (S (NP (DT the) (NN cat)) (VP (VBD ran))))
(ROOT (S (NP (DT a) (NN cat)) (VP (VBD saw) (NP (DT the) (NN dog)) (PP (IN in) (NP (NN bed))))))
(ROOT (FRAG (ADVP (RB not) (RB now))))
"""  # noqa: E501


def get_probabilities(grammar):
    return {str(rule): rule.probability for rule in grammar.rules}


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("flat", {"S -> 'a' 'b'": 1 / 2, "S -> 'b'": 1 / 4, "S -> 'a' 'b' 'a'": 1 / 4}),
        (
            "one-state",
            {"S -> 'a' S": 3 / 8, "S -> 'a'": 1 / 8, "S -> 'b' S": 1 / 8, "S -> 'b'": 3 / 8},
        ),
        (
            "regular",
            {"S -> 'a' after_a": 3 / 4, "S -> 'b'": 1 / 4, "after_b -> 'a'": 1}
            | {"after_a -> 'b' after_b": 1 / 3, "after_a -> 'b'": 2 / 3},
        ),
    ],
)
def test_induce_writes_relative_frequencies(cli, write, tmp_path, kind, expected):
    out = tmp_path / "g.pcfg"
    result = cli("induce", "--kind", kind, "-c", write("c.tags", STRINGS), "-o", out, "--json")
    assert (result.json["rules"], result.json["utterances"]) == (len(expected), 4)
    assert get_probabilities(satzbau.load_grammar(out)) == pytest.approx(expected)
    assert len(nltk.PCFG.fromstring(out.read_text(encoding="utf-8")).productions()) == len(expected)


def test_one_state_grammar_keeps_unused_rules(write):
    grammar = satzbau.induce("one-state", write("c.tags", "a b\n")).grammar
    expected = {"S -> 'a' S": 0.5, "S -> 'a'": 0, "S -> 'b' S": 0, "S -> 'b'": 0.5}
    assert get_probabilities(grammar) == expected


SYMBOLS = st.text("aS_'\"\\$,.()[]#|->%/?*ä 1", min_size=1, max_size=4).filter(str.strip)


@settings(max_examples=150)
@given(
    st.sampled_from(["flat", "regular", "one-state"]),
    st.lists(st.lists(SYMBOLS, min_size=1, max_size=3), min_size=1, max_size=4),
)
def test_grammar_over_any_symbols_loads_back_unchanged(kind, sequences):
    grammar = pcfg.induce_grammar(kind, pcfg.Strings.from_sequences(sequences).deduplicate()[0])
    loaded = grammars.compile_text(grammars.to_text(grammar))
    assert get_probabilities(loaded) == pytest.approx(get_probabilities(grammar))


@pytest.mark.parametrize("kind", ["flat", "regular", "one-state"])
def test_induced_grammar_equals_the_reference(shared, kind):
    directory = shared / "bench/perfors"
    reference = satzbau.load_grammar(directory / f"{kind.replace('-', '_')}.cfg")
    rules = map(str, satzbau.induce(kind, directory / "types.tags").grammar.rules)
    assert {rule.replace("after_", "A_") for rule in rules} == set(map(str, reference.rules))


def test_induce_replaces_only_its_own_output(cli, write):
    corpus, edited = write("c.tags", STRINGS), write("mine.cfg", "S -> 'a'\n")
    command = "induce", "--kind", "flat", "-c", corpus, "-o"
    assert cli(*command, edited).error_code == "file-exists"
    assert cli(*command, corpus, "--force").code == 2
    assert [cli(*command, edited, "--force").code, cli(*command, edited).code] == [0, 0]
    assert corpus.read_text() == STRINGS


@pytest.mark.parametrize("tagset", ["words", None])
def test_treebank_grammar_equals_nltk(write, tmp_path, tagset):
    trees = [nltk.Tree.fromstring(line) for line in TREES.splitlines()]
    for tree in trees if tagset is None else ():
        for position in tree.treepositions("leaves"):
            tree[position[:-1]] = tree[position[:-1]].label()
    productions = [production for tree in trees for production in tree.productions()]
    expected = nltk.induce_pcfg(nltk.Nonterminal("ROOT"), productions).productions()
    out, corpus = tmp_path / "g.pcfg", write("trees.txt", TREES)
    satzbau.induce("treebank", corpus, out=out, preparation=Preparation(tagset=tagset))
    assert get_probabilities(satzbau.load_grammar(out)) == pytest.approx(
        {str(nltk.Production(p.lhs(), p.rhs())): p.prob() for p in expected}
    )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "S -> ADVP NP VP"),
        ({"keep_commas": True, "keep_terminator": True}, "S -> ADVP ',' NP VP '.'"),
    ],
)
def test_treebank_grammar_has_the_terminals_of_the_corpus(write, options, expected):
    tree = "( (S (ADVP (RB now)) (, ,) (NP-SBJ (PRP we)) (VP (VBP go) (NP (-NONE- *))) (. .)) )\n"
    corpus = satzbau.load_corpus(write("trees.txt", tree), Preparation(**options))
    grammar = satzbau.induce("treebank", corpus).grammar
    assert set(get_probabilities(grammar)) == {
        expected,
        "ADVP -> 'RB'",
        "NP -> 'PRP'",
        "VP -> 'VBP'",
    }
    scores = satzbau.coverage(grammar, corpus).brackets
    assert (scores.gold, scores.labelled.f1) == (4, 1)


def test_treebank_grammar_joins_different_roots(write):
    corpus = write("trees.txt", "(S (NP (PRP we)) (VP (VBP go)))\n(NP (PRP you))\n(UH hi)\n")
    rules = get_probabilities(satzbau.induce("treebank", corpus).grammar)
    root_rules = {rule: p for rule, p in rules.items() if rule.startswith("ROOT")}
    assert root_rules == dict.fromkeys(["ROOT -> S", "ROOT -> NP", "ROOT -> 'UH'"], 1 / 3)


def test_hold_out_scores_the_last_trees(write):
    # The fourth tree gets the first one's attachment, with 1 wrong NP. The fifth has no parse.
    held_out = satzbau.induce("treebank", write("trees.txt", TREES), hold_out=2).held_out
    scores = held_out.brackets
    assert (held_out.utterances, held_out.parsed) == (2, 1)
    assert (scores.gold, scores.gold_parsed, scores.predicted) == (8, 6, 7)
    expected = (6, 6 / 7, 6 / 8, 12 / 15, 1, 12 / 13)
    assert tuple(vars(scores.labelled).values()) == pytest.approx(expected)


def test_coverage_scores_labels_and_spans_separately(cli, write):
    corpus = write("trees.txt", "(S (NP (NP (DT the) (NN dog))) (VP (VBD ran)))\n")
    grammar = write("g.cfg", "S -> NP Pred\nNP -> 'DT' NN+\nNN -> 'NN'\nPred -> 'VBD'\n")
    scores = cli("coverage", "-g", grammar, "-c", corpus, "--json").json["brackets"]
    assert (scores["gold"], scores["predicted"], scores["probabilities"]) == (4, 3, "trained")
    assert (scores["labelled"]["matched"], scores["unlabelled"]["matched"]) == (2, 3)
    assert "against the corpus" in satzbau.report(grammar, corpus, against=grammar).html


@pytest.mark.parametrize(
    ("arguments", "code"),
    [(["treebank"], "missing-trees"), (["flat", "--hold-out", "4"], "out-of-range")],
)
def test_induce_rejects_invalid_input(cli, write, arguments, code):
    assert cli("induce", "-c", write("c.tags", STRINGS), "--kind", *arguments).error_code == code
