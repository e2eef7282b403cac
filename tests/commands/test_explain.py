"""Tests of the `explain` command."""

from collections import Counter

import numpy as np
import pytest

import satzbau
from satzbau.core import grammars, pcfg
from satzbau.core.grammars import Rule, Symbol

RULES = [
    "S -> NP VP",
    "S -> 'wh' 'aux' NP 'v' 'part'",
    "NP -> 'pron'",
    "NP -> 'det' N",
    "N -> 'n'",
    "N -> 'adj' N",
    "VP -> 'v'",
    "VP -> 'v' Rest",
    "Rest -> NP",
    "Rest -> PP",
    "Rest -> 'adv' Rest",
    "PP -> 'p' NP",
]


def write_sample(write, rules):
    grammar = grammars.compile_text("\n".join(rules))
    weights, rng = pcfg.get_uniform_probabilities(grammar), np.random.default_rng(0)
    strings = pcfg.sample_strings(grammar, weights, 500, rng, min_length=1, max_length=14)
    return write("sampled.tags", "".join(" ".join(string) + "\n" for string in strings))


@pytest.mark.parametrize("missing", [1, 3, 5, 9])
def test_deleted_rule_is_recovered(write, missing):
    corpus = write_sample(write, RULES)
    grammar = write("g.cfg", "\n".join(rule for rule in RULES if rule != RULES[missing]))
    result = satzbau.explain(grammar, corpus, top=2)
    assert result.parsed < 500
    assert result.proposals[0].gained == 500 - result.parsed


def test_missing_empty_rule_is_recovered(write):
    rules = ["S -> A B C 'x' A", "A -> 'a' | 'aa'", "B -> 'b' |", "C -> 'c' | 'cc'"]
    corpus = write_sample(write, [*rules, "A ->"])
    assert (
        satzbau.explain(write("g.cfg", "\n".join(rules)), corpus, top=1).proposals[0].rule == "A ->"
    )


def test_proposals_match_diff_of_edited_grammar(write, cli):
    text = (
        '%include "stts.cfg"\n%start S\nS -> NP (VVFIN | VAFIN) (NP | ADV)+\nNP -> PPER | ART NN\n'
    )
    old = write("old.cfg", text)
    proposals = cli("explain", "--grammar", old, "--top", 3, "--json").json["proposals"]
    changes = [proposal["strict_change"] for proposal in proposals]
    assert len(changes) == 3
    assert changes == sorted(changes, reverse=True)
    for proposal in proposals:
        diff = satzbau.diff(old, write("new.cfg", text + proposal["rule"]))
        assert (diff.gained, diff.lost) == (proposal["gained"], 0)
        assert diff.strict_change == pytest.approx(proposal["strict_change"], abs=0.5)
        shuffles = diff.new.shuffles_accepted - diff.old.shuffles_accepted
        assert shuffles == pytest.approx(proposal["shuffles_change"])


def test_add_rules_equals_compiling_appended_text():
    text = "S -> ('a' 'b'+)+ 'c'\n"
    grammar = grammars.compile_text(text)
    rule = Rule("S", (Symbol("d", True), grammar.rules[0].rhs[0]))
    pasted = grammars.compile_text(text + grammars.format_rule(grammar, rule))
    assert Counter(grammars.add_rules(grammar, [rule]).rules) == Counter(pasted.rules)


def test_error_mining_ranks_failing_bigram_first(write):
    grammatical = ["a b", "b a", "a c", "c b", "c a b", "b a c", "c", "a c b"]
    corpus = write("c.tags", "\n".join(grammatical * 5 + ["b c", "a b c", "b c a", "c b c b"] * 3))
    rules = " | ".join(" ".join(map(repr, string.split())) for string in grammatical)
    first = satzbau.explain(write("g.cfg", f"S -> {rules}"), corpus, top=1).suspects[0]
    assert (first.tags, first.failed, first.utterances) == (("b", "c"), 12, 12)
    assert first.examples[0] == "b c"


def format_conllu(sentences):
    def iter_rows(sentence):
        for index, token in enumerate(sentence.split(), 1):
            word, tag = token.split("/")
            yield f"{index}\t{word}\t_\t_\t{tag}\t_\t_\t_\t_\t_\n"

    return "\n".join("".join(iter_rows(sentence)) for sentence in sentences)


def test_tagger_fault_correction_fixes_parses(write):
    nouns = ["Ball", "Hund", "Bus", "Turm"]
    sentences = [
        f"der/ART {noun}/NN {verb}" for noun in nouns for verb in ("kommt/VVFIN", "rollt/NN")
    ]
    corpus = write("c.conllu", format_conllu([*sentences, "der/ART Ball/NN", "der/ART Hund/NN"]))
    grammar = write("g.cfg", "S -> 'ART' 'NN' 'VVFIN'")
    (fault,) = satzbau.explain(grammar, corpus).tagger_faults
    assert (fault.word, fault.correction, fault.gained, fault.lost) == (
        "rollt",
        "rollt -> VVFIN",
        4,
        0,
    )
    settings = satzbau.Preparation(corrections=write("fix.txt", fault.correction))
    corrected = satzbau.explain(grammar, corpus, preparation=settings)
    assert (corrected.parsed, corrected.tagger_faults) == (8, [])


@pytest.mark.parametrize(
    ("text", "gained"),
    [
        ("S -> 'z'", 6),
        ("S -> Undefined", 6),
        ("S -> S | A 'a'\nA -> | B\nB -> A", 6),
        ("S -> 'a' | 'b' | S S", None),
    ],
)
def test_explain_handles_zero_and_full_coverage(write, cli, text, gained):
    result = cli(
        "explain", "-g", write("g.cfg", text), "-c", write("c.tags", "a b\n" * 6), "--json"
    )
    assert result.code == 0
    assert next((proposal["gained"] for proposal in result.json["proposals"]), None) == gained


def test_failures_above_length_limit_add_note(write):
    result = satzbau.explain(write("g.cfg", "S -> 'a'"), write("c.tags", "a\n" + "b " * 40))
    assert result.proposals == []
    assert "up to 30 tags" in result.notes[-1]


def test_starred_items_exclude_rule(write):
    corpus = write("c.tags", "p v p\nn v n\n" * 5 + "d v p\nd v n\np v d\n" * 10)
    grammar = write("g.cfg", "S -> NP 'v' NP\nNP -> 'p' | 'n'")
    assert satzbau.explain(grammar, corpus, top=1).proposals[0].rule == "NP -> 'd'"
    write("g.suite", "* n v d\n* d v d\n" * 10)
    first = satzbau.explain(grammar, corpus, top=1).proposals[0]
    assert (first.rule, first.starred_accepted) == ("S -> 'd' 'v' NP", 0)


def test_tag_missing_from_grammar_is_not_tagger_fault(write):
    verbs = ["zeig/VVIMP", "zieh/VVIMP", "kommt/VVFIN"]
    corpus = write(
        "c.conllu", format_conllu(f"{v} {w}/ADV" for v in verbs for w in ("mal", "doch", "da"))
    )
    assert satzbau.explain(write("g.cfg", "S -> 'VVFIN' 'ADV'"), corpus).tagger_faults == []


def test_ambiguous_word_with_uncovered_tag_is_not_tagger_fault(write):
    verbs = ["zeig", "zieh", "wasch"]
    lines = (f"{v}/VVIMP {w} mal/ADV" for v in verbs for w in ("dich/PRF", "ihn/PPER"))
    grammar = write("g.cfg", "S -> 'VVIMP' 'PPER' 'ADV'")
    assert satzbau.explain(grammar, write("c.conllu", format_conllu(lines))).tagger_faults == []


def test_proposals_are_independent_of_job_count(write):
    corpus = write("c.tags", "p v p\nn v n\n" * 5 + "d v p\nd v n\np v\np v n a\n" * 10)
    grammar = write("g.cfg", "S -> NP 'v' NP\nNP -> 'p' | 'n'")
    serial, parallel = (satzbau.explain(grammar, corpus, jobs=jobs).proposals for jobs in (1, 2))
    assert len(serial) > 1
    assert serial == parallel
