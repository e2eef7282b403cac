"""Tests of the `train` command."""

import math

import nltk
import pytest

import satzbau


def test_iterations_option_sets_exact_count(cli, toy):
    corpus = toy.write_corpus(["PPER VVFIN"] * 3 + ["ART NN VVFIN", "NN NN"])
    output = cli("train", "-g", toy.vo, "-c", corpus, "--iterations", 5, "--json").json
    assert (output["parsed"], output["parsed_distinct"], output["converged"]) == (4, 2, True)
    fitted = 3 * math.log(0.75) + math.log(0.25)
    assert output["log_likelihood"] == pytest.approx([4 * math.log(1 / 6), *[fitted] * 5])
    assert len(satzbau.train(toy.vo, corpus, iterations=0).log_likelihood) == 1


def test_trained_file_round_trips_and_loads_in_nltk(toy, write, tmp_path):
    grammar = write("g.cfg", "S -> 'a' 'b' 'c' | 'a' | Unused\nUnused -> 'x' | 'y'")
    out = tmp_path / "g.pcfg"
    satzbau.train(grammar, toy.write_corpus(["a b c"] * 3 + ["a"] * 7), out=out)
    assert [r.probability for r in satzbau.load_grammar(out).rules] == [0.3, 0.7, 0, 0.5, 0.5]
    (tree,) = nltk.ViterbiParser(nltk.PCFG.fromstring(out.read_text())).parse(list("abc"))
    assert tree.prob() == pytest.approx(0.3)


@pytest.mark.parametrize("target", ["grammar", "corpus"])
def test_train_does_not_overwrite_inputs(cli, toy, target):
    files = {"grammar": toy.vo, "corpus": toy.write_corpus(["PPER VVFIN"])}
    before = files[target].read_text()
    result = cli("train", "-g", files["grammar"], "-c", files["corpus"], "--out", files[target])
    assert (result.code, files[target].read_text()) == (2, before)


def test_overlong_utterance_error_names_line(cli, toy):
    result = cli("train", "-g", toy.vo, "-c", toy.write_corpus(["NN", "NN " * 501]))
    assert result.code == 2
    assert str(result.error.path).endswith("toy.tags")
    assert result.error.line == 2
    assert "501" in result.error.cause


def test_repeated_option_is_merged_or_rejected(cli, write):
    grammar, first, second = write("g.cfg", "S -> 'a'"), write("1.tags", "a"), write("2.tags", "b")
    both = cli("train", "-g", grammar, "-c", first, "-c", second, "--json").json
    assert (both["utterances"], both["parsed"]) == (2, 1)
    rejected = cli("train", "-g", grammar, "--grammar", "svo")
    assert rejected.code == 2
    assert "--grammar is given more than once" in rejected.err


def test_start_file_begins_with_the_weights_of_the_file(write):
    grammar, corpus = write("g.lt", "3 S --> a\n1 S --> b"), write("c.tags", "a\n")
    from_file = satzbau.train(grammar, corpus, iterations=0, start="file")
    from_uniform = satzbau.train(grammar, corpus, iterations=0)
    assert (from_file.log_likelihood, from_file.notes) == ([pytest.approx(math.log(0.75))], ())
    assert from_uniform.log_likelihood == [pytest.approx(math.log(0.5))]
    assert "--start file" in from_uniform.notes[0]


def test_pseudocount_applies_to_the_rules_without_their_own(write, tmp_path):
    grammar = write("g.lt", "1 S --> a\n1 S --> b\n1 4 S --> c\n1 -9 S --> d")
    corpus, out = write("c.tags", "a\na\na\nd\n"), tmp_path / "out.lt"
    for _ in range(2):  # The second run replaces its own output.
        satzbau.train(grammar, corpus, iterations=1, pseudocount=0.5, out=out)
    assert [rule.probability for rule in satzbau.load_grammar(out).rules] == [
        3.5 / 8,
        0.5 / 8,
        4 / 8,
        0,
    ]


def test_treebank_grammar_trains_like_io(shared, write):
    """The expected values are from `io -m 2 -n 2 -p 0 -g grammar.lt` on the same 200 lines."""
    lines = (shared / "bench" / "treebank_small.tags").read_text().splitlines(keepends=True)
    grammar = shared / "data" / "childes-treebank" / "grammar.lt"
    result = satzbau.train(
        grammar, write("c.tags", "".join(lines[:200])), iterations=2, start="file"
    )
    expected = [-8170.0867298579278, -6360.1760866581717, -6063.1152773145996]
    assert result.log_likelihood == pytest.approx(expected, rel=1e-12)
    probabilities = [rule.probability for rule in result.grammar.rules[:3]]
    assert probabilities == pytest.approx([0.0391143, 0.0120107, 0.0010886], rel=1e-5)
