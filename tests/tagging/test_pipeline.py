"""Selection, cleaning and tagging from source files to terminals."""

import csv
import subprocess
import sys
from dataclasses import fields

import numpy as np
import pytest

import satzbau
from satzbau.core import InputError, corpora, tagging
from satzbau.core.tagging import Preparation


def format_chat(age, lines, language="deu"):
    roles = {"CHI": "Target_Child", "MOT": "Mother", "FAT": "Father", "WIL": "Sister"}
    roster = ", ".join(f"{code} {role}" for code, role in roles.items())
    ids = "".join(
        f"@ID:\t{language}|test|{code}|{age if code == 'CHI' else ''}||||{role}|||\n"
        for code, role in roles.items()
    )
    return f"@UTF8\n@Begin\n@Languages:\t{language}\n@Participants:\t{roster}\n{ids}{lines}@End\n"


def format_conllu(*sentences):
    """Each token is written word/UPOS/XPOS/FEATS."""
    rows = [
        [
            "{}\t{}\t_\t{}\t{}\t{}\t0\tdep\t_\t_\n".format(index, *token.split("/"))
            for index, token in enumerate(sentence.split(), 1)
        ]
        for sentence in sentences
    ]
    return "".join("".join(sentence) + "\n" for sentence in rows)


@pytest.fixture
def family(write):
    write(
        "family/a.cha",
        format_chat(
            "2;00.10",
            "*MOT:\tach , der Hund bellt , weil er Hunger hat .\n"
            "*CHI:\tder Hund bellt laut .\n"
            "*WIL:\tich will auch einen .\n"
            "*MOT:\t[- diary] heute sagt er Hund .\n"
            "*FAT:\t[- eng] the dog is barking .\n"
            "*FAT:\tdas xxx ist gut .\n"
            "*MOT:\thm .\n"
            "*MOT:\t0 .\n"
            "*MOT:\t<ich will> [/-] komm her !\n",
        ),
    )
    later = "*FAT:\twirste jetzt muede , ne ?\n*MOT:\tdas wird ein Turm !\n"
    return write("family/b.cha", format_chat("2;06.20", later)).parent


def join_tokens(corpus, column="words"):
    return [" ".join(getattr(corpus, f"{column}_of")(index)) for index in range(len(corpus))]


def prepare_source(source, **settings):
    return tagging.prepare_terminals([source], Preparation(**settings))


def assert_corpora_equal(actual, expected):
    for field in fields(actual):
        a, b = getattr(actual, field.name), getattr(expected, field.name)
        if field.name == "annotations":
            a, b = ({name: c.get_slice(0, len(c)) for name, c in d.items()} for d in (a, b))
        elif isinstance(a, corpora.Column):
            a, b = a.get_slice(0, len(a)), b.get_slice(0, len(b))
        np.testing.assert_array_equal(a, b, err_msg=field.name)


def test_funnel_counts_every_utterance(cli, family, tmp_path):
    out, dropped = tmp_path / "out.conllu", tmp_path / "dropped.csv"
    result = cli("prepare", family, "--out", out, "--dropped", dropped, "--json").json
    assert (result["read"], result["kept"]) == (11, 3)
    assert result["dropped"] == {
        "role": 2,
        "language": 2,
        "unintelligible": 1,
        "empty": 1,
        "fillers": 1,
        "fragments": 1,
    }
    changed = {step["name"]: step["changed"] for step in result["steps"] if step["changed"]}
    assert changed == {"codes": 1, "umlauts": 1, "colloquial": 1, "fillers": 1, "tag-questions": 1}
    assert join_tokens(prepare_source(out).corpus) == [
        "der Hund bellt weil er Hunger hat",
        "wirst du jetzt müde",
        "das wird ein Turm",
    ]
    rows = list(csv.reader(dropped.read_text(encoding="utf-8").splitlines()))
    assert len(rows) == 9
    assert rows[5] == ["family/a.cha", "14", "FAT", "unintelligible", "das xxx ist gut ."]
    assert "fewer than three words" in cli("prepare", family).out


@pytest.mark.parametrize(
    ("settings", "speakers"),
    [
        ({"roles": "father"}, ["FAT"]),
        ({"roles": "child"}, ["CHI", "WIL"]),
        ({"roles": "Target_Child,Father"}, ["CHI", "FAT"]),
        ({"roles": "all", "ages": "-2;5"}, ["MOT", "CHI", "WIL"]),
        ({"speakers": ["wil", "FAT"]}, ["WIL", "FAT"]),
        ({"ages": "2;1-2;6"}, ["FAT", "MOT"]),
        ({"ages": "24"}, ["MOT"]),
        ({"ages": "2y6m-"}, ["FAT", "MOT"]),
    ],
)
def test_selection_by_role_speaker_and_age(family, settings, speakers):
    column = prepare_source(family, **settings).corpus.speaker
    assert column.get_slice(0, len(column)) == speakers


def test_apply_selection_does_not_clean(family):
    utterances = tagging.UtteranceFilter(corpora.read_sources([family]).corpus)
    tagging.apply_selection(utterances, Preparation(language="en"))
    assert join_tokens(utterances.corpus) == ["the dog is barking"]


@pytest.mark.parametrize(
    ("options", "code", "value"),
    [
        (["--role", "Oma"], "empty-selection", "Mother (6), Father (3)"),
        (["--speaker", "MOT,OMA"], "empty-selection", "OMA"),
        (["--age", "4y-"], "empty-selection", "2;6"),
        (["--age", "2.5"], "invalid-argument", "2.5"),
        (["--age", "30-24"], "out-of-range", "30-24"),
        (["--language", "fra"], "empty-selection", "deu (7)"),
        (["--skip", "filler"], "invalid-choice", "fillers"),
        (["--tagger", "ud"], "missing-analysis", "%mor"),
        (["--out", "leo.txt"], "invalid-argument", ".conllu"),
    ],
)
def test_invalid_option_exits_2_with_code(cli, family, options, code, value):
    result = cli("prepare", family, *options)
    assert (result.code, result.error_code) == (2, code)
    assert value in result.err


def test_missing_word_list_exits_2_with_path(cli, family):
    result = cli("prepare", family, "--word-list", "missing.txt")
    assert (result.code, result.error.path.name) == (2, "missing.txt")


def test_partly_unintelligible_word_drops_utterance(write):
    source = write("half.txt", "da fährt ein Müllxx .\nda fährt ein Taxi .\n")
    assert prepare_source(source).funnel.dropped == {"unintelligible": 1}


def test_capitalisation_is_detected_per_source(write):
    lower_case = write("small.txt", "das essen steht auf dem tisch\nda liegt ein löffel\n" * 100)
    cased = write("cased.txt", "wir essen eine Suppe\n" * 400)
    both = join_tokens(tagging.prepare_terminals([lower_case, cased], Preparation()).corpus, "tags")
    assert both == [
        *join_tokens(prepare_source(lower_case).corpus, "tags"),
        *["PPER VVFIN ART NN"] * 400,
    ]
    assert both[1] == "ADV VVFIN ART NN"


def test_empty_result_raises(write):
    with pytest.raises(InputError, match="fillers 1, fragments 1"):
        prepare_source(write("short.txt", "hm .\nder Hund .\n"))


def test_input_is_never_overwritten(cli, family):
    before = (family / "a.cha").read_bytes()
    assert cli("prepare", family, "--dropped", family / "a.cha").code == 2
    assert (family / "a.cha").read_bytes() == before
    for _ in range(2):
        assert cli("prepare", family, "--out", family / "all.conllu").code == 0


def test_no_clean_removes_only_codes(family):
    assert join_tokens(prepare_source(family, clean=False).corpus)[1:5] == [
        *("das xxx ist gut", "hm", "komm her", "wirste jetzt muede ne")
    ]
    assert join_tokens(prepare_source(family, skip="codes").corpus)[1].startswith("<ich will>")


@pytest.mark.parametrize(
    "settings", [{}, {"clean": False, "roles": "all"}, {"skip": "fillers", "speakers": "MOT"}]
)
@pytest.mark.parametrize(
    "terminal_settings", [{}, {"keep_commas": True, "keep_terminator": True, "split": "weil"}]
)
def test_prepared_file_equals_its_source(family, tmp_path, settings, terminal_settings):
    out = tmp_path / "out.conllu"
    satzbau.prepare(family, out, preparation=Preparation(**settings))
    stored, source = (
        tagging.add_readings(output.corpus, output.tagset, "deu")
        for output in (
            prepare_source(out, **terminal_settings),
            prepare_source(family, **settings, **terminal_settings),
        )
    )
    assert_corpora_equal(stored, source)


def test_commas_terminators_and_split_tags(family):
    result = prepare_source(
        family, keep_commas=True, keep_terminator=True, split="KOUS_weil,werden,ob"
    )
    assert join_tokens(result.corpus, "tags") == [
        "ART NN VVFIN $, KOUS_weil PPER NN VAFIN $.",
        "VAFIN_werden PPER ADV ADJD $?",
        "PDS VAFIN_werden ART NN $!",
    ]
    assert result.notes == ("--split ob matches no word of the corpus.",)


def test_split_verb_skips_homographs():
    corpus = tagging.tag_texts(["sein Hund muss müde sein"], Preparation(split="sein"))
    assert corpus.tags_of(0) == ["PPOSAT", "NN", "VMFIN", "ADJD", "VAINF_sein"]


def test_tag_texts_drops_no_utterance():
    corpus = tagging.tag_texts(["hm", "", "Ach, geht's dir gut?", "komm"], Preparation())
    assert join_tokens(corpus) == ["hm", "", "geht es dir gut", "komm"]
    assert join_tokens(corpus, "tags")[:2] == ["ITJ", ""]


@pytest.mark.parametrize(
    ("spoken", "written"),
    [
        ("meinste das ?", "meinst du das ?"),
        ("das ist 'ne Kuh .", "das ist eine Kuh ."),
        ("wir koennen ueber die Bruecke gehen .", "wir können über die Brücke gehen ."),
        ("das sollen wer machen", "das sollen wir machen"),
        ("was ist ein das ?", "was ist denn das ?"),
    ],
)
def test_colloquial_and_standard_forms_get_same_tags(spoken, written):
    corpus = tagging.tag_texts([spoken, written], Preparation())
    assert corpus.tags_of(0) == corpus.tags_of(1)


STTS_TREEBANK = format_conllu(
    "Damit/ADV/PROAV/_ spielt/VERB/VVFIN/VerbForm=Fin Bello/PROPN/NN/_ ./PUNCT/$./_",
    "Ach/INTJ/ITJ/_ ,/PUNCT/$,/_ Bello/PROPN/NE/_ !/PUNCT/$./_",
)
ENGLISH_TREEBANK = format_conllu("Bello/PROPN/NNP/_ barks/VERB/VBZ/VerbForm=Fin ./PUNCT/./_")


def test_treebank_keeps_stts_tags_and_is_cleaned_on_request(write):
    source = write("tree.conllu", STTS_TREEBANK)
    result = prepare_source(source)
    assert (join_tokens(result.corpus, "tags"), result.notes) == (["PAV VVFIN NN", "ITJ NE"], ())
    assert prepare_source(source, clean=True).funnel.dropped == {"fragments": 1}
    assert prepare_source(source, tagger="ud").corpus.tags_of(0)[1:] == ["VVFIN", "NE"]


def test_non_stts_file_is_tagged_by_ud(write):
    write("trees/a.conllu", STTS_TREEBANK)
    result = prepare_source(write("trees/b.conllu", ENGLISH_TREEBANK).parent)
    assert join_tokens(result.corpus, "tags") == ["PAV VVFIN NN", "ITJ NE", "NE VVFIN"]
    assert "--tagger ud" in result.notes[0]


def test_non_german_transcript_is_tagged_from_mor_tier(write):
    lines = (
        "*MOT:\toh dogs bark .\n%mor:\tintj|oh noun|dog-Plur verb|bark-Fin-Ind-Pres .\n"
        "*MOT:\tcats never bark .\n"
    )
    result = prepare_source(write("a.cha", format_chat("2;00.", lines, "eng")))
    assert join_tokens(result.corpus, "tags") == ["ITJ NN VVFIN"]
    assert result.funnel.dropped == {"untagged": 1}
    assert "%mor" in result.notes[0]


def test_non_german_text_is_not_cleaned_or_tagged(cli, write, tmp_path):
    source = write("french.txt", "ah tu ne veux pas des pommes\nil se lave dans la mer\n")
    with pytest.raises(InputError) as error:
        satzbau.coverage("sov_v2", source)
    assert error.value.code == "unsupported-language"
    result = cli("prepare", source, "--out", tmp_path / "french.conllu")
    assert "it is in French" in result.err
    corpus = prepare_source(tmp_path / "french.conllu").corpus
    assert join_tokens(corpus) == source.read_text(encoding="utf-8").splitlines()
    assert corpus.tags_of(0) == corpus.words_of(0)
    assert prepare_source(source, language="deu", clean=False).tagger == "hanta"


def test_corrections_apply_to_every_input_kind(write, tmp_path):
    corrections_path = write("own.txt", "Bello -> XY\n")
    text = write("a.txt", "da bellt Bello\n")
    satzbau.prepare(text, tmp_path / "a.conllu")
    treebanks = [write("de.conllu", STTS_TREEBANK), write("en.conllu", ENGLISH_TREEBANK)]
    corrected = [
        prepare_source(source, corrections=corrections_path).corpus
        for source in (text, tmp_path / "a.conllu", *treebanks)
    ]
    for corpus in (
        *corrected,
        tagging.tag_texts(["da bellt Bello"], Preparation(corrections=corrections_path)),
    ):
        assert corpus.tags_of(0)[corpus.words_of(0).index("Bello")] == "XY"


def test_tags_file_is_unchanged_and_imports_no_tagger(write):
    source = write("a.tags", "a\nITJ $, PROAV\n")
    assert join_tokens(prepare_source(source).corpus, "tags") == ["a", "ITJ $, PROAV"]
    assert "do not apply" in prepare_source(source, keep_terminator=True).notes[0]
    script = (
        "import pathlib, sys; from satzbau.core import tagging;"
        "tagging.prepare_terminals([pathlib.Path(sys.argv[1])], tagging.Preparation());"
        "names = ('cache', 'german.tagger', 'wordlists');"
        "print({f'satzbau.core.tagging.{name}' for name in names} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, source]).strip() == b"set()"


def test_prepared_sample_keeps_demo_note(family, tmp_path):
    out = tmp_path / "sample.conllu"
    for notes in (
        satzbau.prepare(corpora.SAMPLE_DIRECTORY / "020100.cha", out).notes,
        prepare_source(out).notes,
    ):
        assert "model-written demo" in notes[0]
        assert "Leo" in notes[0]
    assert prepare_source(family).notes == ()
