"""Tests of the `search` command."""

import random
import re

import pytest

import satzbau

UTTERANCES = [
    "der/ART große/ADJA alte/ADJA Hund/NN bellt/VVFIN",
    "Das/PDS geht/VVFIN nicht/PTKNEG",
    "weil/KOUS das/ART Kind/NN müde/ADJD ist/VAFIN",
    "gehst/VVFIN du/PPER jetzt/ADV",
]
GRAMMAR = """%include "stts.cfg"
%start S
S -> NP VVFIN PTKNEG?
NP -> ART ADJA* NN
    | PDS
"""


@pytest.fixture
def search(cli, write):
    def format_rows(utterance):
        pairs = (token.split("/") for token in utterance.split())
        return "".join(f"{i}\t{w}\t_\t_\t{t}\t_\t_\t_\t_\t_\n" for i, (w, t) in enumerate(pairs, 1))

    corpus = write("c.conllu", "\n".join(map(format_rows, UTTERANCES)))
    return lambda *arguments: cli("search", "-c", corpus, *arguments)


def get_matched_words(run):
    assert run.code == 0, run.err
    return [
        " ".join(match["words"][match["start"] : match["stop"]]) for match in run.json["matches"]
    ]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("das", ["Das", "das"]),
        ("das/PDS", ["Das"]),
        ("/ART", ["der", "das"]),
        ("MÜDE/ADJD", ["müde"]),
        ("geh*", ["geht", "gehst"]),
        ("V*FIN$", ["bellt", "ist"]),
        ("^VVFIN", ["gehst"]),
        ("ART NN", ["das Kind"]),
        ("ART ADJA* NN", ["der große alte Hund", "das Kind"]),
        ("ADJA+ NN", ["große alte Hund"]),
        ("ADJ*", ["große", "müde"]),
        ("geht nicht?", ["geht nicht"]),
        ("weil ... VAFIN", ["weil das Kind müde ist"]),
        ("weil * VAFIN", ["weil das Kind müde ist"]),
        ("^ _ VVFIN", ["Das geht"]),
        ("nicht | ADV", ["nicht", "jetzt"]),
        ("ART (große|alte)+", ["der große alte"]),
        ("ART !ADJA", ["das Kind"]),
        ("bellt das", []),
        ("VVIZU", []),
    ],
)
def test_pattern_matches_expected_spans(search, pattern, expected):
    assert get_matched_words(search(pattern, "--json")) == expected


def test_patterns_agree_with_regular_expressions(write):
    rng = random.Random(0)
    lines = ["".join(rng.choices("ABC", k=rng.randint(1, 6))) for _ in range(60)]
    corpus = satzbau.load_corpus(write("c.tags", "\n".join(map(" ".join, lines))))
    atoms = {"A": "A", "B": "B", "_": ".", "!A": "[^A]", "(A|C)": "[AC]"}
    for _ in range(200):
        items = [(rng.choice(list(atoms)), rng.choice(["", *"?*+"])) for _ in range(3)]
        first, last = rng.choice(["", "^"]), rng.choice(["", "$"])
        regex = re.compile(first + "".join(atoms[a] + quantifier for a, quantifier in items) + last)
        expected = []
        for line_number, line in enumerate(lines, 1):
            if regex_match := regex.search(line):
                start = regex_match.start()
                stops = [len(line)] if last else range(start, len(line) + 1)
                expected.append(
                    (line_number, start, max(s for s in stops if regex.fullmatch(line, start, s)))
                )
        result = satzbau.search(" ".join([first, *map("".join, items), last]), corpus)
        assert [(match.line, match.start, match.stop) for match in result.matches] == expected


def test_patterns_match_split_terminals(write):
    corpus = write("c.tags", "KOUS_weil PPER VVFIN $?\nKOUS PPER $, VVFIN $.\n")
    patterns = ("KOUS", "KOUS_weil", "VVFIN $", "$?", "$,", "PPER $,? VVFIN", "$.|$?")
    assert [satzbau.search(p, corpus).found for p in patterns] == [2, 1, 2, 1, 1, 2, 2]


@pytest.mark.parametrize(
    ("arguments", "first_words"),
    [
        (["--parsed"], ["der", "Das"]),
        (["--failed"], ["weil", "gehst"]),
        (["ART", "--failed"], ["weil"]),
        (["--rule", "NP -> PDS"], ["Das"]),
        (["--rule", "NP->'PDS'"], ["Das"]),
        (["--rule", "NP -> ART ADJA* NN"], ["der"]),
        (["--rule", "ADJA+ -> ADJA+ ADJA"], ["der"]),
        (["--rule", "NP"], ["der", "Das"]),
        (["--rule", "g.cfg:5"], ["Das"]),
        (["--rule", "NP", "--rule", "S -> NP VVFIN"], ["der"]),
        (["Katze", "--rule", "NP"], []),
    ],
)
def test_grammar_filters_select_utterances(search, write, arguments, first_words):
    run = search("-g", write("g.cfg", GRAMMAR), *arguments, "--json")
    assert [match["words"][0] for match in run.json["matches"]] == first_words


def test_text_output_shows_location_and_match(search):
    assert re.search(r"c\.conllu:\d+  weil/KOUS \[das/ART Kind/NN\] müde", search("ART NN").out)
    assert "no word vvfin. Did you mean VVFIN?" in search("vvfin").err


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        (["VVFINN"], "VVFINN"),
        (["das/FOO"], "FOO"),
        (["(ART NN)+"], "(ART"),
        (["ART ^ NN"], "^"),
        (["ART|"], "empty"),
    ],
)
def test_invalid_pattern_error_names_value(search, arguments, value):
    run = search(*arguments)
    assert run.code == 2
    assert value in run.error.cause


@pytest.mark.parametrize(
    ("arguments", "error_code"),
    [
        (["--failed"], "missing-argument"),
        (["-g", "sov", "--failed", "--rule", "Utterance"], "conflicting-options"),
        (["-g", "sov", "--rule", "Utterance -> Nonsense"], "unknown-rule"),
    ],
)
def test_invalid_filter_exits_2(search, arguments, error_code):
    run = search(*arguments)
    assert (run.code, run.error_code) == (2, error_code)
