"""Tests of layouts through the commands: the funnel, selection, trees and standard input."""

import io

import pytest

import satzbau
from satzbau.core import InputError

LABELLED = "MOT: wir holen das Auto .\nCHI: das Auto ist weg .\n"
TREES = ["(S (ART die) (NN Katze) (VVFIN frisst))", "(S (PPER sie) (VVFIN schläft))"]


def list_tag_strings(source, **settings):
    corpus = satzbau.load_corpus(source, satzbau.Preparation(**settings)).corpus
    return [" ".join(corpus.tags_of(index)) for index in range(len(corpus))]


def test_funnel_and_prepared_file_name_the_layout(write, tmp_path):
    for _ in range(2):  # the second run uses the cache
        result = satzbau.prepare(write("a.txt", LABELLED), tmp_path / "a.conllu")
        assert (result.layout, result.kept, result.dropped) == ("speakers", 1, {"role": 1})
        assert "layout: speakers" in str(result)
    assert satzbau.load_corpus(tmp_path / "a.conllu").provenance.properties["layout"] == "speakers"


def test_layout_setting_overrides_detection_and_cache(write):
    path = write("a.txt", LABELLED)
    assert [len(list_tag_strings(path, layout=layout)) for layout in (None, "lines")] == [1, 2]
    with pytest.raises(InputError, match="speakers"):
        satzbau.Preparation(layout="speaker")


def test_named_speaker_is_never_silently_an_adult(write):
    path = write("a.txt", "Lena: wir holen das Auto .\nOle: es ist weg .\n" * 2)
    with pytest.raises(InputError) as raised:
        list_tag_strings(path)
    assert raised.value.code == "unknown-role"
    assert list_tag_strings(path, speakers="Lena") == ["PPER VVFIN ART NN"] * 2


def test_speakers_of_bare_tags_are_selected(write):
    assert list_tag_strings(write("a.txt", "MOT: ART NN VVFIN\nCHI: NN VVINF\n")) == [
        "ART NN VVFIN"
    ]


def test_ordinal_is_an_adjective(write):
    tags = list_tag_strings(write("a.txt", "Wir fahren am 3. Mai. Das ist z.B. gut."))
    assert (tags[0], len(tags)) == ("PPER VVFIN APPRART ADJA NN", 2)


def test_trees_survive_selection_cache_and_prepare(write, tmp_path):
    path = write("a.txt", f"MOT: {TREES[0]}\nCHI: (S (NN Katze))\nMOT: {TREES[1]}\n")
    satzbau.prepare(path, tmp_path / "a.conllu")
    for source in path, tmp_path / "a.conllu":
        assert satzbau.load_corpus(source).corpus.tree.get_slice(0, 3) == TREES


def test_standard_input_is_cached_by_content(cli, monkeypatch, tmp_path):
    for count in 1, 2, 2:
        data = (LABELLED * count).encode()
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        (dropped := tmp_path / "dropped.csv").unlink(missing_ok=True)
        run = cli("prepare", "-", "--json", "--dropped", dropped)
        assert run.json["kept"] == count
        assert dropped.read_text("utf-8").count("stdin") == count


@pytest.mark.parametrize(
    ("name", "layout", "settings", "expected"),
    [
        ("speaker_labels", "speakers", {}, ["MUT", "MUT", "VAT"]),
        ("tabbed", "speakers", {}, ["MOT"]),
        ("chat_excerpt", "chat", {}, ["MOT", "MOT"]),
        ("gat", "speakers", {"speakers": "MU"}, ["MU", "MU"]),
        ("numbered", "numbered", {}, [""] * 3),
        ("paragraph", "prose", {}, [""] * 4),
    ],
)
def test_reference_transcripts(shared, name, layout, settings, expected):
    prepared = satzbau.load_corpus(shared / f"cases/{name}.txt", satzbau.Preparation(**settings))
    corpus = prepared.corpus
    assert prepared.provenance.properties["layout"] == layout
    assert corpus.speaker.get_slice(0, len(corpus)) == expected
    assert corpus.tags_of(0)[:2] == ["PWAV", "VAFIN"]
    words = corpus.words.get_slice(0, len(corpus.words))
    assert all(word.isalpha() and word not in ("lacht", "hustet", "h", "Mutter") for word in words)


@pytest.mark.parametrize("name", ["word_tag", "treetagger", "tag_strings", "brackets"])
def test_reference_tagged_text(shared, name):
    expected = ["ART NN VVFIN", "PPER VVFIN ART NN", "PDS VAFIN ART NN"]
    assert list_tag_strings(shared / f"cases/{name}.txt") == expected
