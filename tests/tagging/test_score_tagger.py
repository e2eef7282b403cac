"""Gold file formats and the `score-tagger` command."""

import pytest

import satzbau
from satzbau.core import InputError
from satzbau.core.tagging.evaluation import read_gold

VERTICAL = "Guck\tVVIMP\nmal\tPTKMA\n,\t$,\nim\tAPPRART\nZoo\tNE\n!\t$.\n\n3\tCARD\n"
XML = "<text id='a'>\n<s>\n" + VERTICAL.replace("\n\n", "\n</s>\n<s>\n") + "</s>\n</text>\n"
CONLLU = """# text = Guck mal, im Zoo!
1 Guck _ VERB VVIMP _ 0 root _ _
2 mal _ ADV ADV _ 1 advmod _ _
3 , _ PUNCT $, _ 1 punct _ _
4-5 im _ _ _ _ _ _ _ _
4 in _ ADP APPR _ 6 case _ _
5 dem _ DET ART _ 6 det _ _
5.1 ist _ AUX VAFIN _ _ _ _ _
6 Zoo _ PROPN NE _ 1 obl _ _
7 ! _ PUNCT $. _ 1 punct _ _

1 3 _ NUM CARD _ 0 root _ _
"""


@pytest.mark.parametrize(
    "text", [VERTICAL, VERTICAL.replace("\t", " "), XML, CONLLU, CONLLU.replace(" ", "\t")]
)
def test_gold_formats_give_same_score(write, text):
    score = satzbau.score_tagger(write("gold.txt", text))
    assert (score.words, score.errors, score.accuracy) == (5, 1, 0.8)
    assert (score.sentences, score.right_sentences) == (2, 1)
    assert score.to_dict()["confusions"] == [
        {"gold": "NE", "tagged": "NN", "count": 1, "words": ["Zoo"]}
    ]


def test_read_gold_converts_to_form(write):
    path = write("gold.txt", VERTICAL)
    words = [token.word for token in read_gold(path, "transcript")[0]]
    assert words == ["guck", "mal", "im", "Zoo", "!"]
    assert read_gold(path, "lower-case")[0][3].word == "zoo"


def test_corrections_affect_score(cli, write):
    gold, corrections = write("gold.txt", VERTICAL), write("rules.txt", "Zoo -> NE")
    assert "80.0%" in cli("score-tagger", gold).out
    assert cli("score-tagger", gold, "--corrections", corrections, "--json").json["errors"] == 0


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ("empty-corpus", None)),
        (".\t$.\n", ("empty-corpus", None)),
        ("der\tART\nHund\n", ("missing-tag", 2)),
        ("1\tdog\t_\tNOUN\tNNS\t_\t0\troot\t_\t_\n", ("unknown-tag", 1)),
    ],
)
def test_invalid_gold_file_reports_code_and_line(write, text, expected):
    with pytest.raises(InputError) as error:
        satzbau.score_tagger(write("gold.txt", text))
    assert (error.value.code, error.value.line) == expected


def test_error_counts_on_subtitles(shared):
    gold = shared / "data/stts-gold/opensubtitles.conll"
    plain = satzbau.score_tagger(gold, form="transcript", layer=False)
    assert (plain.errors, plain.words) == (123, 1181)
    assert satzbau.score_tagger(gold, form="transcript").errors <= 80
