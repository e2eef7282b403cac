"""Tests of the content of the HTML report."""

import csv
import os
import re
import subprocess
import sys
from dataclasses import replace

import pytest

import satzbau
from satzbau.core.tagging.german.stts import STTS, STTS_DESCRIPTIONS
from satzbau.rendering import Table

SECTIONS = ["corpus", "coverage", "scores", "reasons", "curve", "bigspa", "trees", "repairs"]


def test_page_matches_results_of_other_commands(toy, read_page):
    result, comparison = satzbau.report(**toy), satzbau.posterior(**toy)
    page = read_page(result.html)
    assert (result.winner, result.verdict) == ("final", comparison.verdict)
    assert comparison.verdict in page.get_text("verdict")
    assert page.get_rows("verdict")[1][:2] == ["final The verb comes last.", "93.3%"]
    assert page.get_rows("verdict")[2][:2] == ["medial", "13.3%"]
    assert ["final", "70", "4", "0.0%", "0.0%", "–"] in page.get_rows("coverage")
    tables = [block for block in comparison.iter_blocks() if isinstance(block, Table)]
    assert [table.key for table in tables] == ["strict", "subset", "margins"]
    for row in (row for table in tables for row in table.format_rows()):
        assert [re.sub("^-", "−", cell) for cell in row] in page.get_rows("scores")
    assert satzbau.curve(**toy).verdict in page.get_text("curve")
    assert "VP -> NP 'V'" in page.get_text("reasons")
    assert "final parses 70 of 75 utterances" in page.get_text("repairs")
    learners = [row[0] for row in page.get_rows("bigspa")[2:7]]
    assert learners == ["chance", "bigram", "adjacency-prominence", "final", "medial"]
    assert comparison.signature in page.get_text("signature")

    links = [link.get("href") for link in page.root.find(".//nav/ol").iter("a")]
    assert links == [f"#{key}" for key in [*SECTIONS, "rules", "signature"]]
    ids = [element.get("id") for element in page.root.iterfind(".//*[@id]")]
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'(?:href="|url\()#([^")]+)', result.html)) <= set(ids)


def test_rule_listing_has_probabilities_and_examples(toy, read_page):
    page = read_page(satzbau.report(**toy).html)
    assert page.get_rules("final") == {
        "S → NP VP": ("1.000", "N N V", "N N V"),
        "VP → NP 'V'": ("0.857", "N N V", "N V"),
        "VP → 'V'": ("0.143", "N V", "V"),
        "NP → 'N'": ("0.769", "N N V", "N"),
        "NP → 'D' 'N'": ("0.154", "N D N V", "D N"),
        "NP → 'D' 'A'+ 'N'": ("0.077", "D A A N N V", "D A A N"),
        "'A'+ → 'A'": ("0.500", "D A A N N …", "A"),
        "'A'+ → 'A'+ 'A'": ("0.500", "D A A N N V", "A A"),
    }
    assert page.get_rules("medial")["VP → 'V' NP"] == ("<0.001", "", None)


def test_trees_and_failures_use_requested_grammar(toy, read_page):
    page = read_page(satzbau.report(toy["against"][0], **toy).html)
    assert "trees that medial gives" in page.get_text("trees")
    assert [label.text for label in page.find_element("trees").iter("text")] == [
        "S",
        "NP",
        "N",
        "VP",
        "V",
    ]
    assert "medial parses 10 of 75" in page.get_text("repairs")
    assert "satzbau explain" in page.get_text("repairs")


def test_sample_report_has_demo_note_words_and_ages(write, read_page):
    rivals = [
        write("early.cfg", "S -> 'PPER' 'VVFIN' 'ADV'+"),
        write("late.cfg", "S -> 'PPER' 'ADV'+ 'VVFIN'"),
    ]
    preparation = satzbau.Preparation(ages="22-26")
    page = read_page(satzbau.report(against=rivals, preparation=preparation).html)
    assert "model-written demo" in page.root.find(".//header/p[@class='demo']/b").tail
    assert "by the child's age" in page.get_text("curve").split("children learn")[1]
    rows = {row[0]: row for row in page.get_rows("corpus")}
    assert rows["fragments"][1] == "fewer than three words"
    assert "du" in rows["PPER"][3].split(", ")
    assert page.find_element("trees").find(".//text[@font-style='italic']").text.islower()


def test_every_stts_tag_has_description():
    assert set(STTS_DESCRIPTIONS) == set(STTS)


def test_report_handles_single_cyclic_grammar_and_single_utterance(write, read_page):
    grammar = write("loop.cfg", "S -> S | E 'a' E\nE -> | E E")
    page = read_page(satzbau.report(corpus=write("one.tags", "a"), against=grammar).html)
    assert page.get_rules("loop")["E → ε"][1:] == ("ε a", "ε")
    assert "no rival" in page.get_text("reasons")
    assert "no curve" in page.get_text("curve")
    assert "cannot be run" in page.get_text("bigspa")
    assert "parses every utterance" in page.get_text("repairs")


def test_each_section_reports_zero_coverage(toy, write, read_page):
    result = satzbau.report(**toy | {"corpus": write("other.tags", "x y\ny x z\n" * 10)})
    page = read_page(result.html)
    assert (result.outcome, result.winner) == ("noise", None)
    assert "trails by" not in page.get_text("verdict")
    assert "Unknown to" in page.get_text("verdict")
    for key in ("coverage", "reasons", "curve", "bigspa", "trees", "rules"):
        assert re.search("parses nothing|No grammar parses|no lead to trace", page.get_text(key))
    assert page.root.find(".//svg") is None


def test_note_is_not_repeated(toy, write):
    corpus = write("more.tags", toy["corpus"].read_text() + "\nN X")
    assert satzbau.report(**toy | {"corpus": corpus}).html.count("Unknown to") == 1


def test_tie_marks_no_winner(toy, write, read_page):
    final = toy["against"][1]
    result = satzbau.report(**toy | {"against": [final, write("twin.cfg", final.read_text())]})
    page = read_page(result.html)
    assert "does not decide between final and twin" in page.get_text("verdict")
    assert page.root.find(".//tr[@class='winner']") is None


def test_large_grammar_lists_only_used_rules(write, read_page):
    lexicon = " | ".join(f"'w{n}'" for n in range(1000))
    phrases = "".join(f"P{n} -> 'w{n}'\n" for n in range(1000))
    grammar = write("large.cfg", f"S -> W Last\nW -> {lexicon}\n{phrases}Last -> 'w5'")
    corpus = write("few.tags", "w999 w5")
    page = read_page(satzbau.report(corpus=corpus, against=grammar).html)
    rules = page.get_rules("large")
    assert list(rules) == ["S → W Last", "W → 'w999'", "Last → 'w5'"]
    assert rules["W → 'w999'"] == ("1.000", "w999 w5", "w999")
    assert rules["Last → 'w5'"] == ("1.000", "w999 w5", "w5")
    assert "… and 999 more" in page.get_text("rules")
    assert "Only the most used rules are shown, 3 in all" in page.get_text("rules")

    page = read_page(satzbau.report(corpus=write("none.tags", "x"), against=grammar).html)
    assert len(page.get_rules("large")) == 800


@pytest.mark.filterwarnings("error")
def test_plots_accept_unprintable_and_long_names(toy, read_page):
    names = ["语法\x01\udce4", "-a-long-name" * 8]
    rivals = [
        replace(satzbau.load_grammar(g), name=n) for g, n in zip(toy["against"], names, strict=True)
    ]
    page = read_page(satzbau.report(**toy | {"against": rivals}).html)
    labels = {label.text for label in page.find_element("coverage").iter("text")}
    assert {"语法\ufffd\ufffd", "-a-long-name-a-long…ng-name-a-long-name"} <= labels
    assert names[1] in page.get_text("verdict")


def test_grammars_above_refit_cost_skip_curve_and_bigspa(toy, read_page, monkeypatch):
    monkeypatch.setattr("satzbau.commands.report.MAX_REFIT_COST", 0)
    page = read_page(satzbau.report(**toy).html)
    for command in ("curve", "bigspa"):
        assert "fitting final and medial" in page.get_text(command)
        assert f"satzbau {command} runs it" in page.get_text(command)


@pytest.mark.parametrize("is_other_corpus", [False, True])
def test_audit_is_included_with_warning_for_other_corpus(toy, write, read_page, is_other_corpus):
    sheet = toy["corpus"].with_name("sheet.csv")
    satzbau.audit_sample(toy["against"][1], toy["corpus"], out=sheet)
    rows = list(csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines()))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"tags_possible": "yes"} for row in rows)
    corpus = write("other.tags", "N V") if is_other_corpus else toy["corpus"]
    page = read_page(satzbau.report(**toy | {"corpus": corpus}, audit=sheet).html)
    assert ["parsed", "tag string possible", "4", "4"] in [
        row[:4] for row in page.get_rows("audit")
    ]
    assert "not. sheet.csv: 5 rows" in page.get_text("audit")
    assert ("drawn with another grammar or corpus" in page.get_text("audit")) == is_other_corpus


def test_output_is_identical_across_processes(toy, tmp_path):
    out = tmp_path / "new directory" / "report.html"
    rivals = [f"--against={path}" for path in toy["against"]]
    command = [sys.executable, "-c", "from satzbau.cli.entry_point import main; main()", "report"]
    command += ["--out", out, "--corpus", toy["corpus"], *rivals]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    satzbau.report(**toy, out=tmp_path / "expected.html")
    assert out.read_bytes() == (tmp_path / "expected.html").read_bytes()
    assert list(out.parent.iterdir()) == [out]
