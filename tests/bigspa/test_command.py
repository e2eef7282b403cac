"""End-to-end tests of `satzbau bigspa` and `satzbau.bigspa`."""

import json
import subprocess
import sys

import numpy as np
import pytest

import satzbau

CHAT = """@UTF8
@Begin
@Languages:\teng
@Participants:\tCHI Target_Child, MOT Mother, SIS Sister
@ID:\teng|t|CHI|2;00.||||Target_Child|||
@ID:\teng|t|MOT|||||Mother|||
@ID:\teng|t|SIS|||||Sister|||
{}@End
"""


def get_correct_counts(results):
    return {row["learner"]: row["correct"] for row in results}


@pytest.fixture
def corpus_directories(write, generate_lines):
    """Three corpora of each typology; the first two have a child."""
    paths = []
    for seed, stem_count in enumerate((3, 5, 9, 900, 2000, 3000)):
        paths.append(
            write(f"c{seed}/adult.txt", "\n".join(generate_lines(2600, seed, stem_count))).parent
        )
        if seed < 2:
            write(f"c{seed}/child.txt", "\n".join(generate_lines(20, seed + 9, stem_count)))
    return paths


def test_counts_on_leo_match_reference(cli, shared):
    expected = json.loads((shared / "bench/expected.json").read_text("utf-8"))
    expected = expected["bigspa, trained on leo_adult.txt, tested on leo_child.txt"]
    training, test = shared / "bench/leo_adult.txt", shared / "bench/leo_child.txt"
    results = cli("bigspa", "--train", training, "--test", test, "--json").json["results"]
    assert get_correct_counts(results) == pytest.approx(expected["correct"], abs=1e-3)
    assert {row["tested"] for row in results} == {expected["tested"]}


def test_loglinear_outperforms_adjacency_prominence_on_hungarian(shared):
    corpus = shared / "data/childes/hungarian-miki"
    paper, loglinear = satzbau.bigspa(
        corpus, learners=["adjacency-prominence", "loglinear"]
    ).results
    assert round(paper.spa, 1) == 34.8
    assert loglinear.spa > paper.spa + 10


def test_both_conditions_match_pseudocode(cli, literal, corpus_directories):
    adult, child = (
        (corpus_directories[1] / n).read_text().splitlines() for n in ("adult.txt", "child.txt")
    )
    rest = [line for index, line in enumerate(adult, 1) if index % 10]
    results = cli("bigspa", "--corpus", corpus_directories[1], "--json").json["results"]
    assert [row["condition"] for row in results] == ["adult-adult"] * 9 + ["adult-child"] * 9
    assert get_correct_counts(results[:9]) == pytest.approx(
        literal.run(rest, adult[9::10])["correct"]
    )
    assert get_correct_counts(results[9:]) == pytest.approx(literal.run(adult, child)["correct"])
    for row in results:
        assert sum(part["correct"] for part in row["by_length"]) == pytest.approx(row["correct"])
        assert row["spa"] == pytest.approx(100 * row["correct"] / row["tested"])


def test_chat_transcript_is_filtered_and_split_by_role(cli, write):
    lines = [
        *["*MOT:\tyes ."] * 4,
        *("*MOT:\tthe xxx ball .", "*MOT:\t0 ."),
        *["*SIS:\tBig , ball +..."] * 4,
        "*MOT:\tball big ?",
        "*MOT:\tbig ball .",  # the tenth remaining adult utterance
        *("*CHI:\tball big ?", "*CHI:\tball big .", "*CHI:\tball ."),
    ]
    path = write("t.cha", CHAT.format("".join(f"{line}\n" for line in lines)))
    output = cli("bigspa", "-c", path, "-l", "bigram", "--errors", "--json").json
    assert [(row["tested"], row["correct"]) for row in output["results"]] == [(1, 1), (2, 1)]
    assert output["results"][1]["errors"] == [
        {"target": "ball big .", "produced": "big big .", "times": 1}
    ]
    (corpus,) = output["corpora"]
    assert corpus["dropped"] == {"unintelligible": 1, "no words": 1}
    assert (corpus["utterances"], corpus["types"], corpus["tokens"]) == (13, 3, 21)

    selected = cli("bigspa", "-c", path, "-l", "bigram", "--speaker", "SIS,CHI", "--json")
    assert [row["condition"] for row in selected.json["results"]] == ["adult-child"]
    assert "adult-adult is left out" in selected.err


def test_multiple_corpora_give_tests_tables_and_plots(cli, corpus_directories, tmp_path):
    result = cli(
        "bigspa",
        "--corpus",
        *corpus_directories,
        corpus_directories[0],
        "--plot",
        tmp_path / "f.svg",
    )
    assert "named more than once" in result.err
    assert max(map(len, result.out.splitlines())) <= 100
    assert sorted(p.stem for p in tmp_path.glob("*.svg")) == [f"f-figure{n}" for n in (1, 2, 6, 7)]
    result = satzbau.bigspa(corpus_directories)
    assert [c.typology for c in result.corpora] == ["analytic"] * 3 + ["synthetic"] * 3
    assert [test.df for test in result.paired_tests] == [5] * 10  # Only two have a child.
    assert [test.condition for test in result.welch_tests] == ["adult-adult"] * 2
    assert list(result.tables) == ["results", "means", "paired", "lengths", "corpora", "welch"]


def test_mixed_languages_and_bundled_sample_add_notes(write):
    english = CHAT.format("*MOT:\tbig ball .\n" * 10)
    write("both/a.cha", english)
    directory = write("both/b.cha", english.replace("eng", "nld")).parent
    assert "mixes eng and nld" in satzbau.bigspa(directory).notes[0]
    assert satzbau.bigspa(directory, preparation=satzbau.Preparation(language="nld")).notes == ()
    assert "model-written" in satzbau.bigspa().notes[0]


def test_files_with_equal_names_are_labelled_by_path(corpus_directories):
    files = [directory / "adult.txt" for directory in corpus_directories[:2]]
    result = satzbau.bigspa(files, learners="bigram")
    assert [row.corpus for row in result.results] == list(map(str, files))


def test_errors_are_distinct_and_sorted_by_frequency(cli, write):
    files = "--train", write("a.txt", "a b c"), "--test", write("b.txt", "c a\nb a\na b\nb a\n")
    table = cli("bigspa", *files, "-l", "bigram", "--limit", 0, "--table=errors", "--format=csv")
    key = '"b.txt","train-test","bigram"'
    assert table.out.splitlines()[1:] == [f'"b a .","a a .",2,{key}', f'"c a .","a a .",1,{key}']
    assert len(cli("bigspa", *files, "--limit", 1, "--json").json["results"][1]["errors"]) == 1


def test_parallel_result_equals_serial_with_custom_learner(write, generate_lines):
    class Alphabetical(satzbau.Learner):
        name = "alphabetical"

        def choice(self, step):
            return -step.bag

    paths = [write(f"{seed}.txt", "\n".join(generate_lines(150, seed))) for seed in (2, 3)]
    serial, parallel = (
        satzbau.bigspa(paths, learners=[Alphabetical, "all"], jobs=jobs) for jobs in (1, 2)
    )
    assert serial.to_dict() == parallel.to_dict()
    tested = [line.split()[:-1] for line in paths[0].read_text().split("\n")]
    assert serial.results[0].correct == sum(words == sorted(words) for words in tested[9::10])


def test_paper_learners_import_no_heavy_library(corpus_directories):
    code = (
        "import sys, satzbau; satzbau.bigspa(sys.argv[1]);"
        "print(*{'scipy', 'HanTa', 'joblib', 'lark', 'matplotlib'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output(
            [sys.executable, "-c", code, corpus_directories[0]], timeout=120
        ).strip()
        == b""
    )


@pytest.mark.parametrize(
    ("arguments", "code", "value"),
    [
        ("-c ok.txt -l bigrams", "invalid-choice", "bigrams"),
        ("--train ok.txt", "conflicting-options", "--test"),
        ("-c ok.txt --train ok.txt --test ok.txt", "conflicting-options", "--corpus"),
        ("-c ok.txt -g sov --level words", "conflicting-options", "--level tags"),
        ("-c ok.txt --keep-commas", "conflicting-options", "--level tags"),
        ("-c ok.txt short.txt", "empty-corpus", "short.txt"),
        ("--train xxx.txt --test ok.txt", "empty-corpus", "--train"),
        ("-c xxx.txt", "empty-corpus", "xxx.txt"),
    ],
)
def test_invalid_input_exits_2_with_error_code(
    cli, write, tmp_path, monkeypatch, arguments, code, value
):
    for name, text in {"ok": "a b\n" * 10, "short": "a b\n" * 9, "xxx": "a xxx\n"}.items():
        write(f"{name}.txt", text)
    monkeypatch.chdir(tmp_path)
    result = cli("bigspa", *arguments.split())
    assert (result.code, result.out, result.error_code) == (2, "", code)
    assert value in result.err


def test_missing_corpus_exits_2_and_names_path(cli, tmp_path):
    result = cli("bigspa", "-c", tmp_path / "missing.txt")
    assert (result.code, result.out) == (2, "")
    assert "missing.txt" in result.err


@pytest.mark.parametrize(
    ("name", "choice", "offending_name"),
    [
        ("", lambda step: step.bag, "Faulty"),
        ("bigram", lambda step: step.bag, "bigram"),
        ("mine", lambda step: step.bag[:, 0], "mine"),
        ("mine", lambda step: step.bag * np.nan, "mine"),
        ("mine", lambda step: None, "mine"),
    ],
)
def test_invalid_learner_raises_input_error(corpus_directories, name, choice, offending_name):
    faulty = type("Faulty", (satzbau.Learner,), {"name": name, "choice": staticmethod(choice)})
    with pytest.raises(satzbau.InputError, match=offending_name) as caught:
        satzbau.bigspa(corpus_directories[0], learners=["bigram", faulty])
    assert caught.value.code == "invalid-learner"
