"""Tests of `by` in `posterior`, `coverage` and `search`, on model-written transcripts."""

import csv
import io

import numpy as np
import pytest
from scipy.stats import binomtest

import satzbau
from satzbau.core import pcfg
from satzbau.rendering.plots import render_plot

CHILD_SPEECH = satzbau.Preparation(roles="Target_Child", skip="fragments")
ROOT_INFINITIVES = {"pattern": "V*INF", "unless": "V*FIN|V*IMP", "among": "V*FIN|V*INF"}
INFINITIVE, FINITE, MODAL, NOUN = "Turm bauen", "ich baue einen Turm", "ich will bauen", "Ball"


def format_transcript(age, utterances, name="", corpus="test"):
    return (
        f"@UTF8\n@Begin\n@Languages:\tdeu\n@Participants:\tCHI {name} Target_Child, MOT Mother\n"
        f"@ID:\tdeu|{corpus}|CHI|{age}||||Target_Child|||\n@ID:\tdeu|{corpus}|MOT|||||Mother|||\n"
        + "".join(f"*CHI:\t{utterance} .\n" for utterance in utterances)
        + "*MOT:\tdas ist ein Turm .\n@End\n"
    ).replace("CHI  ", "CHI ")


@pytest.fixture
def children(write, tmp_path):
    """Two children with the code CHI. Only one transcript has a name, and one has no age."""
    write("c/a/1.cha", format_transcript("1;11.30", [INFINITIVE] * 3 + [FINITE, NOUN], "Mia"))
    write("c/a/2.cha", format_transcript("2;00.00", [INFINITIVE, FINITE, MODAL, MODAL]))
    write("c/Tom/1.cha", format_transcript("1;09.00", [NOUN, NOUN]))
    write("c/Tom/10.cha", format_transcript("", [INFINITIVE]))
    write("c/Tom/2.cha", format_transcript("2;02.10", [FINITE]))
    return tmp_path / "c"


def count_utterances(corpus, by, preparation=CHILD_SPEECH):
    groups = satzbau.search("", corpus, by=by, preparation=preparation).groups
    return [(group.label, group.utterances) for group in groups]


def test_root_infinitive_share_per_child_and_age(children):
    options = {"corpus": children, "by": ["age:3m", "child"], "preparation": CHILD_SPEECH}
    result = satzbau.search(**ROOT_INFINITIVES, **options)
    assert (result.found, result.utterances) == (5, 10)
    assert [(g.label, g.start, g.found, g.utterances, g.share) for g in result.groups] == [
        ("Mia 1;09-1;11", 21, 3, 4, 0.75),
        ("Mia 2;00-2;02", 24, 1, 4, 0.25),
        ("Tom 1;09-1;11", 21, 0, 0, None),
        ("Tom 2;00-2;02", 24, 0, 1, 0.0),
        ("Tom no age", None, 1, 1, 1.0),
    ]
    exact = binomtest(3, 4).proportion_ci()
    assert (result.groups[0].low, result.groups[0].high) == pytest.approx(tuple(exact))
    assert b"Tom" in render_plot(result.plots["groups"], "svg")


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("speaker", [("Mia CHI", 9), ("Tom CHI", 4)]),
        ("age:1y", [("1;00-1;11", 7), ("2;00-2;11", 5), ("no age", 1)]),
        ("AGE:24", [("0;00-1;11", 7), ("2;00-3;11", 5), ("no age", 1)]),
        ("utterances:10", [("1-10", 10), ("11-20", 3)]),
        ("child,utterances:5", [("Mia 1-5", 5), ("Mia 6-10", 4), ("Tom 1-5", 4)]),
    ],
)
def test_groups_partition_corpus(children, by, expected):
    assert count_utterances(children, by) == expected


def test_files_are_in_numeric_order(children):
    labels = [label for label, _ in count_utterances(children / "Tom", "file")]
    assert labels == ["Tom/1.cha", "Tom/2.cha", "Tom/10.cha"]


def test_lines_are_source_lines_of_each_file(write):
    paths = [write(name, "A B\n\nA\nB B\nA A\n") for name in ("x.tags", "y.tags")]
    assert count_utterances(paths[0], "lines:3", None) == [("1-3", 2), ("4-6", 2)]
    assert count_utterances(paths, "lines:9", None) == [("x.tags 1-9", 4), ("y.tags 1-9", 4)]


def test_children_survive_prepared_file(write, tmp_path):
    for index, (name, corpus) in enumerate([("Mia", "x"), ("Mia", "y"), ("Tom", "x")] * 2):
        write(f"c/{index}.cha", format_transcript("2;00.", [FINITE], name, corpus))
    satzbau.prepare(tmp_path / "c", out=tmp_path / "c.conllu", preparation=CHILD_SPEECH)
    expected = [("Tom", 2), ("x/Mia", 2), ("y/Mia", 2)]
    assert count_utterances(tmp_path / "c.conllu", "child", None) == expected


def test_table_names_children_and_transcripts(write):
    rows = "".join(f"{FINITE},CHI,{name},{n}\n" for name, n in [("Mia", 1), ("Tom", 2), ("Mia", 3)])
    path = write("t.csv", f"gloss,speaker_code,target_child_name,transcript_id\n{rows}")
    assert count_utterances(path, "speaker") == [("Mia CHI", 2), ("Tom CHI", 1)]
    assert count_utterances(path, "transcript") == [("1", 1), ("2", 1), ("3", 1)]


def test_pooled_children_and_adult_age_get_notes(children, write):
    write("c/Tom/3.cha", format_transcript("30;08.02", [FINITE]))
    result = satzbau.search("", children, by="age", preparation=CHILD_SPEECH)
    assert "30;06-30;08" in [group.label for group in result.groups]
    assert any("Mia and Tom" in note for note in result.notes)
    assert any("Tom/3.cha" in note for note in result.notes)


def test_types_apply_within_each_group(children):
    preparation = satzbau.Preparation(roles="Target_Child", skip="fragments", types=True)
    assert count_utterances(children, "child", preparation) == [("Mia", 4), ("Tom", 3)]
    result = satzbau.coverage("sov_v2", children, by="child", preparation=preparation)
    assert [group.utterances for group in result.groups] == [4, 3]


@pytest.mark.parametrize(
    ("by", "code"),
    [
        *((by, "invalid-argument") for by in ("", "speakers", "age:", "age:0m", "lines", "file:2")),
        ("age:3m,lines:5", "conflicting-options"),
        ("age:3m,age:6m", "conflicting-options"),
        ("age:3m", "missing-metadata"),
        ("speaker", "missing-metadata"),
    ],
)
def test_unusable_key_is_input_error(cli, write, by, code):
    assert cli("search", "-c", write("x.tags", "A B\n"), "--by", by).error_code == code


def test_among_without_match_is_input_error(cli):
    assert cli("search", "weil", "--among", "Quastenflosser").error_code == "empty-selection"


@pytest.mark.parametrize("rival", ["svo", "regular"])
def test_group_equals_ungrouped_command_on_its_selection(rival):
    options = {"grammar": "sov_v2", "against": rival, "jobs": 1}
    group = satzbau.posterior(by="age:1y", **options).groups[1]
    preparation = satzbau.Preparation(ages=group.label)
    alone = satzbau.posterior(preparation=preparation, **options)
    assert (group.outcome, group.winner) == (alone.outcome, alone.winner)
    assert group.grammars[0].strict.log_posterior == pytest.approx(
        alone.grammars[0].strict.log_posterior, abs=0.05
    )
    assert (group.utterances, group.words) == (alone.corpus.utterances, alone.corpus.words)
    assert [s.rules for s in group.grammars] == [s.rules for s in alone.grammars]
    assert group.grammars[1].margin == pytest.approx(alone.grammars[1].margin, rel=1e-3)
    covered = satzbau.coverage("sov_v2", by="age:1y").groups[1]
    expected = satzbau.coverage("sov_v2", preparation=preparation)
    assert (covered.parsed, covered.parsed_distinct) == (expected.parsed, expected.parsed_distinct)


@pytest.mark.parametrize("against", ["sov_v2", "svo"])
def test_groups_of_one_utterance_have_no_winner(cli, children, tmp_path, against):
    arguments = "posterior", "-g", "sov_v2", "--against", against, "-c", children, "-j", 1
    run = cli(*arguments, "--by", "file", "--json", "--plot", tmp_path / "groups.svg")
    assert [(g["utterances"], g["winner"]) for g in run.json["groups"]] == [(1, None)] * 5
    assert (tmp_path / "groups.svg").exists()


def test_share_interval_covers_true_share_with_correlated_transcripts():
    rng, transcript_ids = np.random.default_rng(0), np.arange(6).repeat(100)
    samples = (rng.random(600) < rng.beta(3, 7, 6)[transcript_ids] for _ in range(200))
    intervals = [pcfg.compute_share_interval(sample, transcript_ids, 0) for sample in samples]
    assert sum(low <= 0.3 <= high for low, high in intervals) >= 180


def test_search_and_parse_rows_join_on_location(cli, children):
    def read_rows(*arguments):
        run = cli(*arguments, "-c", children, "--role", "all", "--format", "csv")
        rows = csv.DictReader(io.StringIO(run.out))
        return [tuple(row[key] for key in ("file", "line", "speaker", "age")) for row in rows]

    rows = read_rows("search")
    assert rows == read_rows("parse", "-g", "sov_v2")
    assert {("c/a/2.cha", "8", "CHI", "24.0"), ("c/Tom/10.cha", "8", "MOT", "")} <= set(rows)


def test_report_has_development_section_only_with_ages(children, write):
    options = {"grammar": "sov_v2", "against": "svo", "jobs": 1}
    assert "by child and age" in satzbau.report(corpus=children, **options).html
    ageless = write("x.txt", f"{FINITE} .\n")
    assert "Development by age" not in satzbau.report(corpus=ageless, **options).html
