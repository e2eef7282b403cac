"""Tests of gzip-compressed files and standard input."""

import gzip
import io
from pathlib import Path

import pytest

from satzbau.core import InputError, corpora
from satzbau.core.corpora import sources

CONTENTS = {
    "a.txt": "MOT: komm her\n",
    "a.cha": "*MOT:\tkomm her .\n",
    "a.csv": "speaker,text\nMOT,komm her\n",
    "a.conllu": "1\tkomm\t_\t_\tVVIMP\t_\t_\t_\t_\t_\n2\ther\t_\t_\tPTKVZ\t_\t_\t_\t_\t_\n",
}


@pytest.mark.parametrize("name", CONTENTS)
def test_compressed_file_is_read_like_its_content(read_file, get_rows, name):
    compressed = read_file(f"{name}.GZ", gzip.compress(CONTENTS[name].encode()))
    assert get_rows(compressed.corpus) == get_rows(read_file(name, CONTENTS[name]).corpus)


def test_directory_skips_compressed_copy(tmp_path, write, get_rows):
    write("adult.txt", "komm her")
    for name in "adult", "child":
        (tmp_path / f"{name}.txt.gz").write_bytes(gzip.compress(b"da da"))
    rows = get_rows(corpora.read_sources([tmp_path]).corpus, "words role")
    assert rows == [("komm her", "Adult"), ("da da", "Target_Child")]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"not compressed", "corrupt-archive"),
        (gzip.compress(b"komm her\n" * 9, mtime=0)[:-9], "corrupt-archive"),
        (gzip.compress(b"a" * 60, mtime=0) * 2, "limit-exceeded"),
    ],
)
def test_invalid_compressed_file_is_an_error(read_file, monkeypatch, data, code):
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES_PER_FILE", 100)
    with pytest.raises(InputError) as raised:
        read_file("a.txt.gz", data)
    assert raised.value.code == code


@pytest.mark.parametrize("encode", [bytes, gzip.compress])
@pytest.mark.parametrize("name", CONTENTS)
def test_standard_input_can_be_read_twice(monkeypatch, get_rows, name, encode):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(encode(CONTENTS[name].encode()))))
    for _ in range(2):
        assert get_rows(corpora.read_sources([Path("-")]).corpus, "words") == ["komm her"]
