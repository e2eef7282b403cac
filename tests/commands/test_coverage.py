"""Tests of the `coverage` command."""

import itertools
import math
import random
from collections import Counter
from dataclasses import replace

import pytest

import satzbau
from satzbau.analysis.overgeneration import build_probes
from satzbau.core import pcfg
from satzbau.core.grammars import compile_text

GRAMMAR = """S -> NP 'v' NP | NP 'v' NP PP
NP -> 'n' | NP PP | 'never'
PP -> 'p' NP
"""
CORPUS = "n v n\nn v n\nn v n p n\nn p n v n\nv n\nn v x\n"


@pytest.fixture
def run_coverage(cli, write):
    paths = write("g.cfg", GRAMMAR), write("c.tags", CORPUS)
    return lambda *arguments: cli("coverage", "-g", paths[0], "-c", paths[1], *arguments)


def build_strings(*lines):
    return pcfg.Strings.from_sequences(line.split() for line in lines).deduplicate()[0]


def test_coverage_counts_total_and_by_length(run_coverage):
    output = run_coverage("--json").json
    keys = ("utterances", "parsed", "distinct", "parsed_distinct")
    assert [output[key] for key in keys] == [6, 4, 5, 3]
    assert [list(row.values()) for row in output["lengths"]] == [
        [2, 1, 0, 1, 0],
        [3, 3, 2, 2, 1],
        [5, 2, 2, 2, 2],
    ]
    assert (output["shuffles_accepted"], output["moves_accepted"]) == (None, None)


def test_ambiguity_statistics_and_rule_ranking(run_coverage):
    output = run_coverage("--json").json
    assert output["ambiguity"] == {
        "parsed": 4,
        "ambiguous": 1,
        "infinite": 0,
        "median": 1,
        "most": 2,
    }
    causes = [(r["rule"], r["line"], r["fewer"], r["lost"]) for r in output["ambiguous_rules"]]
    assert causes == [
        ("S -> NP 'v' NP PP", 1, 1, 0),
        ("NP -> NP PP", 2, 1, 1),
        ("S -> NP 'v' NP", 1, 1, 3),
    ]


def test_rule_usage_counts_and_examples(run_coverage):
    output = run_coverage("--json").json
    assert [rule["uses"] for rule in output["rules"]] == pytest.approx([3.5, 0.5, 10, 1.5, 0, 2])
    assert output["rules"][1]["example"] == "n v n p n"
    assert output["unused_rules"] == ["NP -> 'never'"]


def test_show_truncates_text_but_not_selected_table(run_coverage):
    assert "… and 4 more" in run_coverage("--show", 1).out
    assert (
        len(run_coverage("--show", 1, "--table", "rules", "--format", "csv").out.splitlines()) == 6
    )


def test_plot_option_writes_svg(run_coverage, tmp_path):
    assert run_coverage("--plot", tmp_path / "p.svg").code == 0
    assert "Coverage by length" in (tmp_path / "p.svg").read_text()


@pytest.mark.parametrize("extra", ["", "| A", "| S |"])
def test_examples_and_ambiguous_rules_match_reparsing(write, extra):
    grammar = compile_text(
        f"S -> A B | S A | 'a' {extra}\nA -> 'a' | B B | 'a' 'b'\nB -> 'b' | A 'c'"
    )
    lines = [" ".join(s) for size in range(1, 5) for s in itertools.product("abc", repeat=size)]
    result = satzbau.coverage(grammar, write("c.tags", "\n".join(lines)))
    for index, rule in enumerate(result.rules):
        assert pcfg.parse(grammar, build_strings(rule.example)).used_rules[index]
    before = pcfg.parse(grammar, build_strings(*lines)).count_parses()
    assert result.ambiguous_rules
    for cause in result.ambiguous_rules:
        kept = (
            r for r, use in zip(grammar.rules, result.rules, strict=True) if use.rule != cause.rule
        )
        after = pcfg.parse(
            replace(grammar, rules=tuple(kept)), build_strings(*lines)
        ).count_parses()
        assert cause.lost == sum(old > new == 0 for old, new in zip(before, after, strict=True))
        if math.inf not in before:
            assert cause.fewer == sum(old > new > 0 for old, new in zip(before, after, strict=True))


def test_grammar_without_parses_reports_zero_coverage(write):
    result = satzbau.coverage(
        compile_text("S -> S 'n'"), write("c.tags", "n v n n n n\n"), move="v"
    )
    assert (result.parsed, result.shuffles_accepted, result.moves_accepted) == (0, 0, None)
    assert "parses 0 of 1" in repr(result)


def test_probes_permute_tokens_and_keep_terminator():
    rng = random.Random(0)
    tags = ["NN", "NN", "VVFIN", "VAFIN_werden", "ADV"]
    lines = [" ".join([*rng.choices(tags, k=rng.randint(4, 14)), "$."]) for _ in range(300)]
    corpus = build_strings(*lines, "VVFIN " * 6 + "$.")
    probes = build_probes(corpus)
    for permuted in (probes.shuffles, probes.moves):
        assert set(corpus.lengths[permuted.source]) == set(range(7, 14))
        for probe, source in zip(permuted.strings, permuted.source, strict=True):
            original = corpus[source]
            assert probe != original
            assert (sorted(probe), probe[-1]) == (sorted(original), "$.")
    for probe, source in zip(probes.moves.strings, probes.moves.source, strict=True):
        remainders = [
            {(*s[:i], *s[i + 1 :]) for i, tag in enumerate(s) if tag.startswith("V")}
            for s in (probe, corpus[source])
        ]
        assert remainders[0] & remainders[1]


def test_move_targets_are_uniform():
    corpus = build_strings(*(f"w{index} a v v b c" for index in range(1000)))
    moves = build_probes(corpus, move=["v"]).moves.strings
    positions = Counter(tuple(i for i, tag in enumerate(s) if tag == "v") for s in moves)
    assert set(positions) == {(0, 3), (1, 3), (2, 4), (2, 5)}
    assert all(2300 < count < 2700 for count in positions.values())


def test_moves_count_only_parsed_originals():
    corpus = build_strings("a v a a a a", "b b b b b v")
    grammar = compile_text("S -> 'a' 'v' 'a'+ | 'a'* 'v' 'a'* | 'b' 'v' 'b'+")
    measured = build_probes(corpus, move=["v"]).measure(grammar)
    assert (measured.move_tried.sum(), measured.moves_accepted) == (10, 1.0)


def test_unknown_move_tag_exits_2(run_coverage):
    run = run_coverage("--move", "V")
    assert run.code == 2
    assert (run.error_code, run.error.remedy) == ("unknown-tag", "Did you mean v?")


def test_overgeneration_matches_reference_values(shared):
    corpus = satzbau.load_corpus(shared / "bench/leo.tags")
    result = satzbau.coverage(shared / "bench/plain_sov_v2.cfg", corpus)
    assert (result.utterances, result.distinct) == (34_984, 24_879)
    assert result.shuffles_accepted == pytest.approx(0.07, abs=0.01)
    assert result.moves_accepted == pytest.approx(0.27, abs=0.015)


def test_examples_cover_all_used_rules_across_batches(write, monkeypatch):
    monkeypatch.setattr("satzbau.analysis.rule_usage._STRING_BATCH_SIZE", 3)
    words = [f"w{n}" for n in range(20)]
    lexicon = " | ".join(f"'{word}'" for word in words)
    grammar = compile_text(f"S -> N | V\nN -> {lexicon}\nV -> {lexicon} | 'never'")
    result = satzbau.coverage(grammar, write("c.tags", "\n".join(words)))
    assert [rule.example for rule in result.rules[2:]] == [*words, *words, None]


def test_reduced_budget_keeps_ambiguity_counts_exact(run_coverage, monkeypatch):
    expected = run_coverage("--json").json["ambiguous_rules"]
    monkeypatch.setattr("satzbau.analysis.ambiguity.MAX_FULL_AMBIGUITY_COST", 1)
    assert run_coverage("--json").json["ambiguous_rules"] == expected != []
