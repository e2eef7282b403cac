"""The STTS tagset and its variants."""

import pytest

from satzbau.core.tagging.german.stts import FINITE_VERBS, STTS, normalise_stts


def test_tagset_has_54_tags():
    assert len(set(STTS)) == len(STTS) == 54
    assert set(STTS) > FINITE_VERBS


@pytest.mark.parametrize(
    ("variant", "word", "tag"),
    [
        ("PROAV", "", "PAV"),
        ("PROP", "", "PAV"),
        ("PAV", "", "PAV"),
        ("PIDAT", "", "PIAT"),
        ("NNE", "", "NE"),
        ("VV(FIN)", "", "VVFIN"),
        ("ADJ(A)", "", "ADJA"),
        ("NNA", "", "NN"),
        ("NNI", "", "NN"),
        ("$(", "", "$("),
        ("vvfin", "", "VVFIN"),
        ("PTKMA", "ja", "ADV"),
        ("PTKIFG", "sehr", "ADV"),
        ("VAPPER", "isses", "VAFIN"),
        ("EMOASC", ":-)", "XY"),
        ("NGHES", "äh", "ITJ"),
        ("NGIRR", "ach", "ITJ"),
        ("NGIRR", "Nein", "PTKANT"),
        ("DM", "weil", "KOUS"),
        ("SEDM", "also", "ADV"),
        ("NOUN", "", None),
        ("", "", None),
    ],
)
def test_normalise_stts_maps_variants(variant, word, tag):
    assert normalise_stts(variant, word) == tag
