"""Commands list the rules of a feature grammar as written, and `posterior --without`."""

import pytest

import satzbau

GRAMMAR = """S -> N[n=?n] V[n=?n]
N[n=sg] -> 'she'
N[n=pl] -> 'we'
V[n=sg] -> 'sings'
V[n=pl] -> 'sing'
V[n=pl] -> 'hum'
"""
FIRST_RULE = "S -> N[n=?n] V[n=?n]"


@pytest.fixture
def grammar(write):
    return write("g.fcfg", GRAMMAR)


@pytest.fixture
def corpus(write):
    return write("c.tags", "she sings\n" * 30 + "we sing\n" * 20 + "she sing\n")


def test_coverage_sums_the_uses_of_instances(grammar, corpus):
    rules = satzbau.coverage(grammar, corpus).rules
    assert [(rule.line, round(rule.uses)) for rule in rules] == list(
        enumerate([50, 30, 20, 30, 20, 0], 1)
    )
    assert (rules[0].rule, rules[0].example, rules[5].example) == (FIRST_RULE, "she sings", None)


def test_train_lists_written_rules(cli, grammar, corpus):
    result = satzbau.train(grammar, corpus)
    table = next(block for block in result.iter_blocks() if hasattr(block, "rows"))
    assert list(table.rows)[:2] == [
        (FIRST_RULE, pytest.approx(1), pytest.approx(50)),
        ("N[n=sg] -> 'she'", pytest.approx(0.6), pytest.approx(30)),
    ]


def test_diff_lists_a_changed_feature(write, grammar, corpus):
    changed = write("h.fcfg", GRAMMAR.replace("V[n=?n]", "V"))
    result = satzbau.diff(grammar, changed, corpus)
    assert (result.rules_removed, result.rules_added) == ([FIRST_RULE], ["S -> N[n=?n] V"])


@pytest.mark.parametrize(
    ("rule", "count"), [("S -> N V", 50), ("S -> N[n=?x] V[n=?x]", 50), ("N -> we", 20), ("V", 50)]
)
def test_search_selects_all_instances_of_a_rule(grammar, corpus, rule, count):
    assert len(satzbau.search("", corpus, grammar=grammar, rule=[rule]).matches) == count


def test_report_lists_written_rules(tmp_path, write, grammar, corpus):
    rival = write("plain.cfg", '%include "g.fcfg"\n%erase')
    satzbau.report(grammar, corpus, against=rival, out=tmp_path / "r.html", jobs=1)
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "N[n=?n] V[n=?n]" in page
    assert "N[n=sg] V[n=sg]" not in page


def test_posterior_without_equals_posterior_against_remove(write, grammar, corpus):
    reduced = write("reduced.cfg", "%include \"g.fcfg\"\n%remove V -> 'hum'")
    expected = satzbau.posterior(grammar, corpus, against=reduced, jobs=1)
    result = satzbau.posterior(grammar, corpus, without="V -> hum", jobs=1)
    assert [(g.name, g.rules) for g in result.grammars] == [("g without V -> hum", 5), ("g", 6)]
    assert [g.strict for g in result.grammars] == [g.strict for g in expected.grammars]


@pytest.mark.parametrize(
    ("name", "rule", "code"),
    [(None, "NP", "conflicting-options"), ("sov", "NP -> ITJ ITJ", "unknown-rule")],
)
def test_invalid_without_raises(corpus, name, rule, code):
    with pytest.raises(satzbau.InputError) as error:
        satzbau.posterior(name, corpus, without=rule)
    assert error.value.code == code
