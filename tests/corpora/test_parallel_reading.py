"""Worker processes read and tag a corpus exactly as one process does."""

from zipfile import ZipFile

import pytest

import satzbau
from satzbau.core import InputError, corpora
from satzbau.core.corpora import sources
from satzbau.core.tagging import annotation


@pytest.fixture
def archive(tmp_path):
    with ZipFile(path := tmp_path / "sample.zip", "w") as output:
        for file in corpora.list_source_files(corpora.SAMPLE_DIRECTORY):
            output.write(file, file.name)
    return path


def list_utterances(path, cache_directory, monkeypatch):
    monkeypatch.setenv("SATZBAU_CACHE", str(cache_directory))
    corpus = satzbau.load_corpus(path).corpus
    columns = corpus.words, corpus.tags, corpus.file
    return [column.get_slice(0, len(column)) for column in columns]


def test_workers_give_the_same_corpus(archive, tmp_path, monkeypatch):
    expected = list_utterances(archive, tmp_path / "serial", monkeypatch)
    monkeypatch.setattr(sources, "_MIN_PARALLEL_BYTES", 0)
    monkeypatch.setitem(annotation.BATCH_SIZES, "hanta", 50)
    assert list_utterances(archive, tmp_path / "parallel", monkeypatch) == expected


def test_error_in_a_worker_names_its_file_and_line(archive, monkeypatch):
    with ZipFile(archive, "a") as output:
        output.writestr("zz.cha", "@Begin\n*MOT:\tda ist es .\nMOT: ohne Stern .\n")
    monkeypatch.setattr(sources, "_MIN_PARALLEL_BYTES", 0)
    with pytest.raises(InputError) as caught:
        corpora.read_sources([archive])
    assert (caught.value.code, caught.value.line) == ("chat-syntax", 3)
    assert caught.value.path.endswith("sample.zip/zz.cha")
