"""Every command agrees on what parses, with grammars unlike the shipped ones."""

import math
import re
from itertools import product

import pytest

import satzbau

CYCLES = "S -> S | A S A | C\nA -> 'a' | B\nB -> 'b' | A |\nC -> 'c' | 'c' C"
SYMBOLS = [f"X{i}" for i in range(5)]
DENSE = "\n".join(
    [f"{x} -> {y} {z}" for x, y, z in product(SYMBOLS, repeat=3)]
    + [f"{x} -> 'a' | 'c'" for x in SYMBOLS]
)
STRINGS = ["a c", "c a", "a c b", "c c", "c a c", "b b", "a a c", "a b c a", "c b c", "a c c a"]
# (log-likelihood, log prior). The log-likelihoods and the ATIS prior are regression values. The
# other priors are (nonterminals + rules + items)·ln ½ - items·ln(symbols), with ε as a symbol.
STRICT_SCORES = {
    "cycles": (-47.557579, (4 + 10 + 13) * math.log(0.5) - 13 * math.log(8)),
    "dense": (-47.629341, (5 + 135 + 260) * math.log(0.5) - 260 * math.log(7)),
    "atis": (-5451.386339, -144848.902867),
}


@pytest.fixture(params=["cycles", "dense", "atis"])
def case(request, write):
    """A grammar, a corpus, and how many of its lines parse."""
    if request.param == "atis":
        shared = request.getfixturevalue("shared")
        return shared / "data/nltk-grammars/atis.cfg", shared / "bench/atis.tags", 70
    text, language = (CYCLES, "[ab]*c+[ab]*") if request.param == "cycles" else (DENSE, "[ac]+")
    parsed = sum(bool(re.fullmatch(language, string.replace(" ", ""))) for string in STRINGS)
    return write("g.cfg", text), write("c.tags", "\n".join(STRINGS)), parsed


def test_inspection_commands_agree_on_parsed_count(case, tmp_path):
    grammar, corpus, parsed = case
    assert sum(s.parses != 0 for s in satzbau.parse(grammar, corpus=corpus).sentences) == parsed
    assert satzbau.search("_", corpus, grammar=grammar, parsed=True).found == parsed
    assert satzbau.coverage(grammar, corpus).parsed == parsed
    assert satzbau.explain(grammar, corpus, top=1).parsed == parsed
    assert next(satzbau.watch(grammar, corpus)).parsed == parsed
    assert satzbau.audit_sample(grammar, corpus, out=tmp_path / "a.csv").population.parsed == parsed
    assert {fault.kind for fault in satzbau.check(grammar).faults} <= {"cycle"}

    samples = satzbau.generate(grammar, corpus, n=5, unseen=0).samples
    text = "\n".join(" ".join(sample.tags) for sample in samples)
    assert [s.parses != 0 for s in satzbau.parse(grammar, text, tags=True).sentences] == [True] * 5

    satzbau.export(grammar, "nltk", out=tmp_path / "copy.cfg")
    change = satzbau.diff(grammar, tmp_path / "copy.cfg", corpus)
    assert (change.new.parsed, change.gained, change.lost) == (parsed, 0, 0)
    assert change.strict_change == pytest.approx(0, abs=1e-6)


def test_comparison_commands_agree_on_count_and_score(case, request):
    grammar, corpus, parsed = case
    assert satzbau.train(grammar, corpus, iterations=3).parsed == parsed
    (score,) = satzbau.report(corpus=corpus, against=grammar).posterior.grammars
    assert score.parsed == parsed
    expected = STRICT_SCORES[request.node.callspec.params["case"]]
    assert (score.strict.log_likelihood, score.strict.log_prior) == pytest.approx(expected)
    assert score.strict.log_posterior == pytest.approx(sum(expected))
