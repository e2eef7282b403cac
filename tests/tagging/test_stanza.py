"""The real stanza library, on a tiny model that is trained here."""

import hashlib
import itertools
import json
import pickle
import shutil
import socket
import sys

import pytest

import satzbau
from satzbau.core import InputError
from satzbau.core.tagging.german.tagger import make_tagger
from satzbau.core.tagging.stanza_model import StanzaModel, choose_device

TRAINING = [
    f"{subject} {verb} {complement} ./$."
    for subject, verb, complement in itertools.product(
        ["wir/PPER", "sie/PPER", "die/ART Kinder/NN"],
        ["sind/VAFIN", "spielen/VVFIN", "schlafen/VVFIN ach/NE"],
        ["in/APPR dem/ART Zoo/NN", "an/APPR dem/ART besten/ADJD", "darin/PROAV", "Kiel/NN"],
    )
]
TRAINING_OPTIONS = """
--mode train --lang de --shorthand de_tiny --no_pretrain --no_char --hidden_dim 32
--num_layers 1 --word_emb_dim 16 --deep_biaff_hidden_dim 16 --composite_deep_biaff_hidden_dim 16
--tag_emb_dim 4 --word_cutoff 1 --dropout 0 --word_dropout 0 --lr 0.02 --max_steps 80
--eval_interval 40 --augment_nopunct 0 --save_name tiny.pt --cpu"""


@pytest.fixture(scope="module")
def stanza():
    return pytest.importorskip("stanza")


@pytest.fixture(scope="module")
def model(stanza, tmp_path_factory):
    import torch
    from stanza.models import tagger

    directory = tmp_path_factory.mktemp("stanza")
    rows = [
        f"{n}\t{item.replace('/', f'{chr(9)}_{chr(9)}X{chr(9)}')}\t_\t{n - 1}\tdep\t_\t_\n"
        + ("\n" if item.startswith(".") else "")
        for line in TRAINING
        for n, item in enumerate(line.split(), 1)
    ]
    data = directory / "train.conllu"
    data.write_text("".join(rows), encoding="utf-8")
    torch.set_num_threads(1)
    files = ["--train_file", data, "--eval_file", data, "--save_dir", directory]
    tagger.main([*TRAINING_OPTIONS.split(), *map(str, files)])
    return directory / "tiny.pt"


@pytest.fixture(autouse=True)
def offline(monkeypatch):
    def raise_error(*arguments, **options):
        raise ConnectionError("no network in this test")

    monkeypatch.setattr(socket, "getaddrinfo", raise_error)
    monkeypatch.setattr(socket.socket, "connect", raise_error)


def install_model(model, directory):
    """Lay out a directory as stanza's download does."""
    (directory / "de/pos").mkdir(parents=True)
    shutil.copy(model, directory / "de/pos/tiny.pt")
    german = {
        "lang_name": "German",
        "tokenize": {"tiny": {}},
        "mwt": {"tiny": {}},
        "pos": {"tiny": {"md5": hashlib.md5(model.read_bytes()).hexdigest()}},
        "packages": {"default": dict.fromkeys(["tokenize", "mwt", "pos"], "tiny")},
    }
    (directory / "resources.json").write_text(json.dumps({"de": german}))


def test_contractions_and_empty_utterances_keep_alignment(model):
    lines = ["wir sind im Zoo .", "", "sie spielen am besten .", "wir sind darin ."]
    tagger = make_tagger("stanza", model=model, layer=False)
    assert tagger.tag([line.split() for line in lines]) == [
        ["PPER", "VAFIN", "APPRART", "NN", "$."],
        [],
        ["PPER", "VVFIN", "PTKA", "ADJD", "$."],
        ["PPER", "VAFIN", "PAV", "$."],
    ]


def test_layer_corrects_speech_and_keeps_other_tags(model):
    words = ["wir", "schlafen", "ach", "Kiel", "."]
    assert make_tagger("stanza", model=model, layer=False).tag([words])[0][2:4] == ["NE", "NN"]
    tags = make_tagger("stanza", model=model).tag([words, ["komm", "her", "!"]])
    assert tags == [["PPER", "VVFIN", "ITJ", "NN", "$."], ["VVIMP", "PTKVZ", "$."]]
    assert make_tagger("hanta").tag([words])[0][3] == "NE"


def test_model_is_downloaded_once(stanza, model, tmp_path, monkeypatch):
    downloads = []

    def download(language, model_dir, **options):
        downloads.append((language, model_dir))
        install_model(model, tmp_path)

    monkeypatch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(stanza, "download", download)
    for model_argument in (None, None, tmp_path):
        assert make_tagger("stanza", model=model_argument).tag([["wir", "sind"]]) == [
            ["PPER", "VAFIN"]
        ]
    assert downloads == [("de", str(tmp_path))]


def test_prepare_accepts_local_model(model, cli, write, tmp_path):
    source, out = write("talk.txt", "wir sind im Zoo .\n"), tmp_path / "talk.conllu"
    assert cli("prepare", source, "--tagger", "stanza", "--model", model, "--out", out).code == 0
    rows = [line.split("\t") for line in out.read_text("utf-8").splitlines() if "\t" in line]
    assert [row[4] for row in rows][:4] == ["PPER", "VAFIN", "APPRART", "NN"]


def test_failed_download_reports_command(stanza, tmp_path, monkeypatch):
    def download(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(stanza, "download", download)
    with pytest.raises(InputError, match=r"stanza\.download\('de'"):
        make_tagger("stanza").tag([["ja"]])


def test_invalid_model_raises(model, write, tmp_path):
    with pytest.raises(InputError, check=lambda error: error.code == "file-not-found"):
        make_tagger("stanza", model=tmp_path / "none.pt").tag([["ja"]])
    invalid = make_tagger("stanza", model=write("text.pt", "no model"))
    with pytest.raises(InputError, check=lambda error: error.code == "invalid-model"):
        invalid.tag([["ja"]])
    assert invalid.identity != make_tagger("stanza", model=model).identity


def test_incompatible_torch_raises(stanza, model, tmp_path, monkeypatch):
    def raise_error(*arguments, **options):
        raise pickle.UnpicklingError("a checkpoint that is not in the zipfile format")

    monkeypatch.setattr("torch.load", raise_error)
    monkeypatch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(tmp_path))
    monkeypatch.setattr(stanza, "download", lambda *_, **options: install_model(model, tmp_path))
    # A file, the published model when it is new and when it is on disk, and a directory.
    for model_argument in (model, None, None, tmp_path):
        with pytest.raises(
            InputError, match="PyTorch", check=lambda e: e.code == "missing-dependency"
        ):
            make_tagger("stanza", model=model_argument).tag([["ja"]])


def test_missing_stanza_reports_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    with pytest.raises(InputError, match=r'pip install "\.\[stanza\]"'):
        make_tagger("stanza").tag([["ja"]])


def test_damaged_model_is_named_and_downloaded_again(stanza, model, tmp_path, monkeypatch, write):
    install_model(model, tmp_path)
    weights = tmp_path / "de/pos/tiny.pt"
    monkeypatch.setattr(stanza.resources.common, "DEFAULT_MODEL_DIR", str(tmp_path))
    intact_identity = make_tagger("stanza").identity
    for content in (b"", model.read_bytes()[:5000]):
        weights.write_bytes(content)
        assert make_tagger("stanza").identity != intact_identity
        monkeypatch.setattr(stanza, "download", lambda *_, **options: None)
        with pytest.raises(
            InputError, check=lambda e: (e.code, e.path) == ("download-failed", weights)
        ):
            make_tagger("stanza").tag([["ja"]])
        monkeypatch.setattr(stanza, "download", lambda *_, **options: shutil.copy(model, weights))
        source = write(f"talk{len(content)}.txt", "wir sind im Zoo .\n")
        prepared = satzbau.load_corpus(source, satzbau.Preparation(tagger="stanza"))
        assert prepared.corpus.tags_of(0) == ["PPER", "VAFIN", "APPRART", "NN"]
        assert any(str(weights) in note for note in prepared.notes)


def test_apple_gpu_is_chosen_without_cuda(stanza, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: True)
    assert choose_device() == "mps"


def test_other_language_gets_tags_and_relations(stanza, tmp_path, write):
    from stanza.models import parser, tagger

    rows = [
        f"1\t{s}\t{s}\tPRON\tp\tCase=Nom\t3\tnsubj\t_\t_\n2\t{o}\t{o}\tNOUN\tn\t_\t3\tobj\t_\t_\n"
        f"3\t{v}\t{v}\tVERB\tv\tVerbForm=Fin\t0\troot\t_\t_\n\n"
        for s, o, v in itertools.product(["ben", "sen"], ["su", "süt", "çay"], ["içti", "aldı"])
    ]
    data = write("train.conllu", "".join(rows * 3))
    options = TRAINING_OPTIONS.replace("de --shorthand de_", "tr --shorthand tr_")
    for processor, module in (("pos", tagger), ("depparse", parser)):
        files = [
            "--train_file",
            data,
            "--eval_file",
            data,
            "--save_dir",
            tmp_path / "tr" / processor,
        ]
        if module is parser:
            options = options.replace("--composite_deep_biaff_hidden_dim 16", "")
        module.main([*options.split(), *map(str, files)])
    processors = ["pos", "depparse"]
    index = {"lang_name": "Turkish", "packages": {"default": dict.fromkeys(processors, "tiny")}}
    write("resources.json", json.dumps({"tr": index | {name: {"tiny": {}} for name in processors}}))
    source = write("talk.txt", "ben su içti\nsen çay aldı\n")
    settings = {"tagger": "stanza", "model": tmp_path, "language": "tur"}
    for tagset, expected in ((None, "PRON NOUN VERB"), ("xpos", "p n v")):
        corpus = satzbau.load_corpus(source, satzbau.Preparation(**settings, tagset=tagset)).corpus
        assert corpus.tags_of(1) == expected.split()
    pipeline = StanzaModel("tur", tmp_path).load_pipeline(with_parser=True, with_tokeniser=False)
    words = pipeline([corpus.words_of(1)]).sentences[0].words
    rows = [row.split("\t") for row in corpus.annotations["analysis"].get_slice(3, 6)]
    assert [row[2:] for row in rows] == [[w.deprel, str(w.head and w.head - w.id)] for w in words]
    assert "root" in [row[2] for row in rows]
