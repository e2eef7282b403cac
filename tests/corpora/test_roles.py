import pytest

import satzbau
from satzbau.core.corpora import get_role_group, normalise_role

SENTENCE = "der Hund liegt im Garten"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Zielkind", "Target_Child"),
        ("target child", "Target_Child"),
        ("CHI1", "Target_Child"),
        ("Kind 2", "Child"),
        ("Kind (Mia)", "Child"),
        ("child_B", "Child"),
        ("Schueler*in", "Child"),
        ("SIS", "Sister"),
        ("MAMA", "Mother"),
        ("Grossmutter", "Grandmother"),
        ("Interviewerin", "Investigator"),
    ],
)
def test_role_names_and_speaker_labels_map_to_chat_roles(name, expected):
    assert normalise_role(name) == normalise_role("", name) == expected


def test_generic_role_is_adult_only_if_declared():
    assert get_role_group("Participant", "PAR") == "adult"
    assert get_role_group("", "Participant 1") is None


def prepare_table(tmp_path, heading, labels, **settings):
    path = tmp_path / "talk.csv"
    path.write_text("\n".join([f"{heading},text", *(f"{label},{SENTENCE}" for label in labels)]))
    return satzbau.prepare(path, preparation=satzbau.Preparation(**settings))


@pytest.mark.parametrize("heading", ["Rolle", "speaker"])
def test_children_and_unknown_speakers_are_not_adults(tmp_path, heading):
    result = prepare_table(tmp_path, heading, ["Mutter", "Kind", "CHI1", "SIS", "Lotte"])
    assert (result.kept, result.dropped) == (1, {"role": 3, "unknown-role": 1})
    assert any("Lotte (1)" in note for note in result.notes)


def test_corpus_with_only_unknown_speakers_needs_a_selection(tmp_path):
    with pytest.raises(satzbau.InputError) as error:
        prepare_table(tmp_path, "speaker", ["Lotte", "Speaker 2"])
    assert error.value.code == "unknown-role"
    assert prepare_table(tmp_path, "speaker", ["Lotte", "Udo"], speakers="Lotte").kept == 1
    assert prepare_table(tmp_path, "speaker", ["Lotte", "Udo"], roles="all").kept == 2


def test_role_option_accepts_german_and_unknown_names(tmp_path):
    labels = ["Mother", "Nachbarin", "Vater"]
    assert prepare_table(tmp_path, "role", labels, roles="Mutter").kept == 1
    assert prepare_table(tmp_path, "role", labels, roles="adult,Nachbarin").kept == 3
