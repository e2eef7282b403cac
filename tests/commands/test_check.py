"""Tests of the `check` command."""

import pytest

import satzbau

GRAMMAR = """%include stts
S -> NP VVFIN NP? | S KON S
NP -> ART? ADJA* NN | PPER
"""


@pytest.fixture
def run_check(write):
    def check_suite(suite, grammar=GRAMMAR):
        write("g.suite", suite)
        return satzbau.check(write("g.cfg", grammar))

    return check_suite


@pytest.mark.parametrize(
    ("item", "status", "reason"),
    [
        ("PPER VVFIN", "passed", ""),
        ("ich/PPER komme/VVFIN ,/$, und/KON du/PPER gehst/VVFIN .", "passed", ""),
        ("der Hund bellt .", "passed", ""),
        ("* der Hund die Katze", "passed", ""),
        ("* NN ART", "passed", ""),
        ("2 : NN VVFIN KON NN VVFIN KON NN VVFIN", "passed", ""),
        ("1 : NN VVFIN KON NN VVFIN KON NN VVFIN", "failed", "2 parses, not 1."),
        ("infinite : NN VVFIN", "failed", "1 parse, not infinitely many."),
        ("NN ART", "failed", "no parse."),
        ("NE VVFIN", "failed", "no parse: no rule has NE."),
        ("NN FOO", "failed", "unknown tag FOO."),
        ("* NN VVFN", "failed", "unknown tag VVFN. Did you mean VVFIN?"),
        ("gap: ich/PPR komme/VVFIN", "failed", "unknown tag PPR. Did you mean PPER?"),
        ("ich/PPER komme", "failed", "unknown tag komme."),
        ("* NN VVFIN", "failed", "must not parse, but does."),
        ("gap: NN ART", "gap", "no parse."),
        ("gap: * NN VVFIN", "gap", "must not parse, but does."),
        ("gap: NN VVFIN", "closed gap", ""),
    ],
)
def test_item_status_and_reason(run_check, item, status, reason):
    result = run_check(item)
    assert (result.items[0].status, result.items[0].reason[: len(reason)]) == (status, reason)
    assert result.ok == (status != "failed")


def test_items_use_split_terminals_of_grammar(run_check):
    result = run_check(
        "ich/PPER gehe/VVFIN , weil/KOUS es/PPER regnet/VVFIN ?/$.\nich gehe, weil es regnet?",
        "%include stts\nS -> PPER VVFIN $, 'KOUS_weil' PPER VVFIN $?",
    )
    assert result.passed == 2


def test_lexical_grammar_items_are_not_tagged(run_check):
    result = run_check(
        "a and/or b .\n0 : a zebra\nzebra\n1 :\ninfinite : x",
        "S -> 'a' 'and/or' 'b' '.' | X |\nX -> X | 'x'",
    )
    assert [item.status for item in result.items] == ["passed"] * 2 + ["failed"] + ["passed"] * 2
    assert "unknown tag zebra" in result.failures[0].reason


def test_check_reports_all_faults_and_failures(cli, write):
    path = write("g.cfg", GRAMMAR + "NP -> PPER | NNN\nX -> X\n")
    suite = write("other.txt", "* ich/PPER komme/VVFIN\ngap: NN VVFIN\n")
    result = cli("check", "--grammar", path, "--suite", suite)
    assert result.code == 1
    for location in [
        "4: undefined",
        "4: duplicate",
        "5: unreachable",
        "5: unproductive",
        "5: cycle",
    ]:
        assert f"{path}:{location}" in result.out
    assert f"{suite}:1: must not parse" in result.out
    assert "(S (NP (PPER ich)) (VVFIN komme))" in result.out
    assert f"{suite}:2: this gap is closed" in result.out


def test_check_exit_codes_and_json(cli, write):
    path = write("g.cfg", GRAMMAR)
    assert "no test suite" in cli("check", path).out
    write("g.suite", "NN VVFIN\ngap: NN")
    result = cli("check", path, "--json")
    assert result.code == 0
    assert [result.json[key] for key in ("ok", "passed", "gaps", "faults")] == [True, 1, 1, []]
    assert cli("check").code == 2
    assert cli("check", path, "--suite", path.with_name("none")).code == 2
    assert cli("check", path, "--suite", write("empty", "# nothing")).error_code == "empty-input"
    error = cli("check", path, "--suite", write("long", "NN " * 501)).error
    assert (error.code, error.line) == ("limit-exceeded", 1)


def test_loaded_grammar_uses_adjacent_suite(write):
    write("g.suite", "NN")
    assert satzbau.check(satzbau.load_grammar(write("g.cfg", GRAMMAR))).failed == 1


def test_atis_suite_matches_published_parse_counts(shared):
    directory = shared / "data/nltk-grammars"
    result = satzbau.check(directory / "atis.cfg", directory / "atis_sentences.txt")
    assert (result.ok, result.passed, result.items[0].parses) == (True, 98, 2085)


def test_remark_does_not_fail_check(cli, write):
    path = write("g.cfg", "%include stts\nS -> (ART) NN")
    result = cli("check", path)
    assert result.code == 0
    assert f"{path}:2: remark, parentheses: (ART) is not optional" in result.out
    assert "no faults, 1 remark" in result.out


@pytest.mark.parametrize("item", ["* pper vvfin nn", "* er/pper sieht/vvfin", "(4) * PPER vvfin ."])
def test_starred_item_with_lower_case_tags_fails_if_it_parses(run_check, item):
    assert [failure.reason for failure in run_check(item).failures] == ["must not parse, but does."]


@pytest.fixture
def extension(write):
    """Return a grammar that breaks the starred item of the grammar that it includes."""
    write("base.cfg", GRAMMAR)
    write("base.suite", "PPER VVFIN\n* VVFIN PPER")
    return write("wider.cfg", "%include base\nS -> VVFIN NP")


@pytest.mark.parametrize(
    ("suite", "passed", "failed"),
    [("", 1, 1), ("VVFIN NN", 2, 1), ("VVFIN PPER", 2, 0), ("%exclude base.suite\nVVFIN NN", 1, 0)],
)
def test_suite_is_inherited_unless_an_item_is_restated(write, extension, suite, passed, failed):
    write("wider.suite", suite)
    result = satzbau.check(extension)
    assert (result.passed, result.failed) == (passed, failed)
    assert all(item.inherited for item in result.failures)


def test_named_suite_replaces_the_inherited_ones_but_can_include_them(write, extension):
    assert satzbau.check(extension, write("one.suite", "VVFIN NN")).ok
    assert satzbau.check(extension, write("two.suite", '%include "base.suite"')).failed == 1


def test_suite_is_not_inherited_from_an_erased_file(write, extension):
    assert satzbau.check(write("plain.cfg", "%include base\n%erase")).items == ()


def test_extension_of_a_shipped_grammar_reports_the_items_that_it_breaks(write):
    result = satzbau.check(write("wider.cfg", '%include "sov_v2.cfg"\nVocative -> PPER'))
    assert {item.path for item in result.failures} == {"grammars/sov_v2.suite"}


@pytest.mark.parametrize(
    ("item", "untrained", "trained"),
    [
        ("PPER VVFIN > NN VVFIN", "skipped", "passed"),
        ("NN VVFIN > PPER VVFIN", "skipped", "failed"),
        ("gap: NN VVFIN > PPER VVFIN", "skipped", "gap"),
        ("NN VVFIN > *VVFIN NN", "passed", "passed"),
        ("VVFIN NN > VVFIN PPER", "failed", "failed"),
        ("er/PPER geht/VVFIN > es/PPER geht/VVFIN", "failed", "failed"),
        ("PPER VVFIN > PPER VVFN", "failed", "failed"),
    ],
)
def test_pair_is_judged_by_probability(write, item, untrained, trained):
    grammar, suite = write("g.cfg", GRAMMAR), write("g.suite", item)
    corpus = write("c.tags", "PPER VVFIN\nPPER VVFIN PPER\nNN VVFIN\n")
    assert satzbau.check(grammar, suite).items[0].status == untrained
    assert satzbau.check(grammar, suite, train=corpus).items[0].status == trained


def test_pair_uses_the_probabilities_of_the_file(run_check):
    result = run_check("b > a\na > b", "S -> 'a' [0.4] | 'b' [0.6]")
    assert [item.status for item in result.items] == ["passed", "failed"]
