"""Tests of atomic writing and input protection."""

import errno
import os

import pytest

from satzbau.core import InputError
from satzbau.core.textio import check_output_is_not_input, write_atomically, write_text


def is_unwritable(error):
    return error.code == "unwritable-file"


def test_write_text_creates_directories_and_keeps_line_endings(tmp_path):
    write_text(tmp_path / "new/a.txt", "ä\r\nb\n")
    assert (tmp_path / "new/a.txt").read_bytes() == "ä\r\nb\n".encode()
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["a.txt"]


def test_write_text_preserves_symlink_and_permissions(tmp_path, write):
    target = write("a.txt", "old")
    target.chmod(0o600)
    (link := tmp_path / "link.txt").symlink_to(target)
    write_text(link, "new")
    assert (link.is_symlink(), target.read_text(), target.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_interrupt_preserves_existing_file(tmp_path, write):
    path = write("a.txt", "old")
    with pytest.raises(KeyboardInterrupt), write_atomically(path) as temporary_path:
        temporary_path.write_text("half")
        assert path.read_text() == "old"  # as a kill would leave it
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_full_disk_preserves_existing_file(tmp_path, write, monkeypatch):
    def raise_disk_full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = write("a.txt", "old")
    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(InputError, match=r"a\.txt: .*No space left", check=is_unwritable):
        write_text(path, "new")
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("name", [".", "a.txt/b.txt"])
def test_invalid_output_path_is_rejected(tmp_path, write, name):
    write("a.txt", "old")
    with pytest.raises(InputError, check=is_unwritable):
        write_text(tmp_path / name, "new")


@pytest.mark.parametrize("out", ["in/a.txt", "in/../in/a.txt", "link.txt"])
@pytest.mark.parametrize("source", ["in/a.txt", "in"])
def test_output_that_aliases_an_input_is_rejected(tmp_path, write, out, source):
    (tmp_path / "link.txt").symlink_to(write("in/a.txt", "old"))
    with pytest.raises(InputError, check=lambda error: error.code == "output-is-input"):
        check_output_is_not_input(tmp_path / out, ["sov", tmp_path / source])
    check_output_is_not_input(write("other.txt", "old"), [tmp_path / source])
