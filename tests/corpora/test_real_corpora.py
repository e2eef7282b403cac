"""Tests of the readers on real corpora, against independent parses of the same data."""

import csv
import unicodedata
from xml.etree import ElementTree

import numpy as np
import pytest

from satzbau.core import corpora

# Intended differences from TalkBank's XML, keyed by the markup that causes them.
DIFFERENCES = {
    "↫": "repeated sounds are dropped",
    "[::": "the word that was said stays",
    "[e]": "excluded words are dropped",
    "# ": "a prefix loses its mark",
    "@u": "Unibet loses its marks of prosody",
    "-&=": "an event inside a word is not recognised",
    "he:'": "two apostrophes around words are quotes",
}


def get_local_name(element):
    return element.tag.partition("}")[2]


def iter_xml_words(element):
    children = list(element)
    marks = [child.get("type") for child in children if get_local_name(child) == "k"]
    if any(mark.startswith(("retracing", "false start")) for mark in marks):
        return
    if get_local_name(element) != "w":
        for child in children:
            if get_local_name(child) in ("g", "w", "pg", "sg", "quotation"):
                yield from iter_xml_words(child)
    elif replacements := [child for child in children if get_local_name(child) == "replacement"]:
        yield from iter_xml_words(replacements[0])
    elif not element.get("type"):  # fillers, fragments and omitted words have one
        parts = [element.text]
        for child in children:
            parts += [child.text if get_local_name(child) == "shortening" else "", child.tail]
        yield unicodedata.normalize("NFC", "".join(filter(None, parts)).strip())


def test_chat_reader_matches_talkbank_xml(shared):
    directory = shared / "data/testchat"
    files = corpora.list_source_files(directory / "good")
    corpus = corpora.read_sources([directory / "good"]).corpus
    utterances = [
        element
        for file in files
        for element in ElementTree.parse(directory / "good-xml" / f"{file.stem}.xml").iter()
        if get_local_name(element) == "u"
    ]
    assert (len(files), len(corpus)) == (341, len(utterances))
    mismatches = []
    for index, utterance in enumerate(utterances):
        assert corpus.speaker[index] == utterance.get("who").upper()
        if [word for word in corpus.words_of(index) if word != ","] != list(
            iter_xml_words(utterance)
        ):
            mismatches.append(corpus.text[index])
    assert [text for text in mismatches if not any(markup in text for markup in DIFFERENCES)] == []
    assert len(mismatches) <= 17


@pytest.mark.parametrize("child", ["english-anne", "estonian-vija"])
def test_childes_transcripts_are_read_completely(shared, child):
    directory = shared / "data/childes" / child
    corpus = corpora.read_sources([directory]).corpus
    assert len(corpus) == sum(file.read_bytes().count(b"\n*") for file in directory.glob("*.cha"))
    assert corpus.role.mask(bool).all()
    assert ((corpus.age > 18) & (corpus.age < 40)).all()
    assert not any(
        set(word) & set("[]<>()@+:^=") for word in corpus.words.drop_unused_values().values
    )


@pytest.mark.parametrize("export", ["Grimm.csv", "Manuela.csv"])
def test_childes_db_exports_are_read_completely(shared, export):
    path = shared / "data/childes-db" / export
    with path.open(encoding="utf-8", newline="") as stream:
        table = list(csv.DictReader(stream))
    corpus = corpora.read_sources([path]).corpus
    assert corpus.lengths.tolist() == [len(row["gloss"].split()) for row in table]
    assert corpus.role.get_slice(0, len(corpus)) == [row["speaker_role"] for row in table]
    assert np.nan_to_num(corpus.age).tolist() == [float(r["target_child_age"] or 0) for r in table]
