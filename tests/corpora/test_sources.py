"""Tests of source discovery in files, directories and zip archives."""

import zipfile
from pathlib import Path

import pytest

from satzbau.core import InputError, corpora
from satzbau.core.corpora import sources


def write_zip(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def test_zip_and_directory_read_identically(tmp_path, write, make_chat, get_rows):
    members = {
        "Leo/B.CHA": make_chat("*MOT:\tzwei ."),
        "Leo/a/a.cha": make_chat("*MOT:\teins ."),
        "Leo/notes.txt": "no corpus",
        "Leo/._a.cha": "\0\5",
        "__MACOSX/Leo/._B.CHA": "\0\5",
    }
    for name, content in members.items():
        write(name, content)
    directory = corpora.read_sources([tmp_path / "Leo"]).corpus
    archive = corpora.read_sources([write_zip(tmp_path / "Leo.zip", members)]).corpus
    assert get_rows(directory, "words file") == [("eins", "Leo/a/a.cha"), ("zwei", "Leo/B.CHA")]
    assert get_rows(archive) == get_rows(directory)
    assert archive.file[0] == "Leo.zip/Leo/a/a.cha"
    assert (
        corpora.list_source_files(tmp_path / "Leo") == [tmp_path / name for name in members][1::-1]
    )


def test_txt_file_names_set_roles(tmp_path, write, get_rows):
    for name in "Adult.TXT", "child.txt", "words.txt":
        write(f"leo/{name}", "da\n")
    result = corpora.read_sources([tmp_path / "leo"])
    assert get_rows(result.corpus, "role") == ["Adult", "Target_Child"]
    assert result.notes == ("Not read as part of leo: words.txt.",)


def test_symlinked_directories_are_read_once(tmp_path, write, get_rows):
    write("all/a.txt", "eins")
    (tmp_path / "all/more").symlink_to(write("elsewhere/b.txt", "zwei").parent)
    (tmp_path / "all/again").symlink_to(tmp_path / "all")
    assert get_rows(corpora.read_sources([tmp_path / "all"]).corpus, "words") == ["eins", "zwei"]


def test_multiple_sources_get_distinct_names_and_empty_source_is_noted(write, get_rows):
    paths = [write("a/x.txt", "eins"), write("b/x.txt", "zwei"), write("c.txt", "\n")]
    progress_calls = []
    result = corpora.read_sources(
        paths, progress=lambda _, done, total: progress_calls.append((done, total))
    )
    assert get_rows(result.corpus, "words file") == [("eins", "a/x.txt"), ("zwei", "b/x.txt")]
    assert result.notes == ("No utterances are in c.txt.",)
    assert progress_calls == [(4, 9), (8, 9), (9, 9)]


@pytest.mark.parametrize(
    ("names", "code", "file_name"),
    [
        ([], "invalid-argument", ""),
        (["missing.txt"], "file-not-found", "missing.txt"),
        (["empty"], "empty-corpus", "empty"),
        (["a.docx"], "unsupported-format", "a.docx"),
        (["blank.txt"], "empty-corpus", "blank.txt"),
        (["login.zip"], "corrupt-archive", "login.zip"),
        (["mixed"], "mixed-formats", "mixed"),
        (["mixed/a.txt", "mixed/b.tags"], "mixed-formats", "b.tags"),
        (["links"], "file-not-found", "gone.cha"),
    ],
)
def test_invalid_source_reports_code_and_path(tmp_path, write, names, code, file_name):
    for name in "a.docx", "login.zip", "mixed/a.txt", "mixed/b.tags", "links/README.txt":
        write(name, "text")
    write("blank.txt", " \n")
    (tmp_path / "empty").mkdir()
    (tmp_path / "links/gone.cha").symlink_to(tmp_path / "nowhere")
    with pytest.raises(InputError) as raised:
        corpora.read_sources([tmp_path / name for name in names])
    assert (raised.value.code, Path(raised.value.path or "").name) == (code, file_name)


def test_oversized_zip_is_rejected_before_extraction(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 1000)
    path = write_zip(tmp_path / "a.zip", {"a.cha": "\0" * 600, "b.cha": "\0" * 600})
    with pytest.raises(InputError, match=r"a\.zip: .* 1,200 .* 1,000") as raised:
        corpora.read_sources([path])
    assert raised.value.code == "limit-exceeded"
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES_PER_FILE", 500)
    with pytest.raises(InputError, match=r"a\.zip/a\.cha: .* 600 .* 500"):
        corpora.read_sources([path])
