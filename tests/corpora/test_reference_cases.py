"""Reference inputs for tables, CoNLL-U variants, encodings, tag spellings and elisions."""

import pytest

import satzbau
from satzbau.inputs.corpus import load_corpus
from satzbau.inputs.grammar import load_grammar


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("rolle.csv", ["PWAV VAFIN ADV ART NN"]),
        ("speakers.csv", ["PDS VVFIN APPRART NN"]),
        ("childesdb_tokens.csv", ["PWAV VAFIN ART NN"]),
        ("proav.tags", ["PPER VVFIN PAV"]),
        ("pidat.conllu", ["ART PIAT NN VVFIN"]),
        ("stts_in_upos.conllu", ["ART NN VVFIN"]),
        ("columns.conllu", ["ART NN VVFIN", "PPER VVFIN ART NN", "PDS VAFIN ART NN"]),
        ("space_token.conllu", ["PPER VVFIN ART NN"]),
        (
            "words.cha",
            ["PPER VVFIN ART NN", "PWS VVFIN ADV PPER ADV", "ADV VVFIN NN NE APPR NN NE"],
        ),
        (
            "apostrophes.txt",
            [
                *("VAFIN PPER ART NN VVPP", "VMFIN PPER ART NN VVINF"),
                *("VMFIN PPER PDS ADV", "PWAV VAFIN PPER ADV"),
            ],
        ),
    ],
)
def test_reference_case_has_the_expected_tags(shared, name, expected):
    corpus = load_corpus(shared / "cases" / name, grammars=[load_grammar("sov_v2")]).corpus
    assert [" ".join(corpus.tags_of(index)) for index in range(len(corpus))] == expected


def test_stray_byte_case_keeps_its_umlauts(shared):
    words = load_corpus(shared / "cases/mixed_encoding.txt").corpus.words.values
    assert {"Mädchen", "schön"} <= set(words)


def test_tiny_dutch_case_is_refused_by_a_german_grammar(shared):
    with pytest.raises(satzbau.InputError, match="Dutch") as raised:
        load_corpus(shared / "cases/tiny_dutch.txt", grammars=[load_grammar("sov_v2")])
    assert raised.value.code == "unsupported-language"


def test_childes_db_export_has_its_transcripts(shared):
    assert load_corpus(shared / "data/childes-db/Manuela.csv").transcript_ids.max() >= 1
