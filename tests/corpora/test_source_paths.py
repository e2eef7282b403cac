"""A file counts once however often it is named, and source names reveal no location."""

from pathlib import PurePosixPath, PureWindowsPath

import pytest

from satzbau.core import corpora
from satzbau.core.corpora.source_paths import build_source_names


@pytest.mark.parametrize(
    "names",
    [
        ["talk", "talk"],
        ["talk/b.txt", "talk"],
        ["talk", "talk/../talk/a.txt"],
        ["talk", "symbolic.txt", "hard.txt", "linked"],
    ],
)
def test_repeated_source_counts_once(tmp_path, write, get_rows, names):
    write("talk/a.txt", "eins\n")
    write("talk/b.txt", "zwei\n")
    (tmp_path / "symbolic.txt").symlink_to(tmp_path / "talk/a.txt")
    (tmp_path / "hard.txt").hardlink_to(tmp_path / "talk/b.txt")
    (tmp_path / "linked").symlink_to(tmp_path / "talk")
    result = corpora.read_sources([tmp_path / name for name in names])
    assert get_rows(result.corpus, "words file") == [("eins", "talk/a.txt"), ("zwei", "talk/b.txt")]
    assert "more than once" in result.notes[0]


def test_files_with_equal_content_both_count(write):
    result = corpora.read_sources([write("a.txt", "eins\n"), write("b.txt", "eins\n")])
    assert (len(result.corpus), result.notes) == (2, ())


@pytest.mark.parametrize(
    ("path_type", "paths", "expected"),
    [
        (PureWindowsPath, [r"C:\Users\kim\a.txt", r"D:\data\b.txt"], ["a.txt", "b.txt"]),
        (PureWindowsPath, [r"C:\x\a.txt", r"D:\y\a.txt"], ["x/a.txt", "y/a.txt"]),
        (PureWindowsPath, [r"C:\x\a.txt", r"D:\x\a.txt"], ["C/x/a.txt", "D/x/a.txt"]),
        (PureWindowsPath, [r"\\lab\share\a.txt", r"C:\b.txt"], ["a.txt", "b.txt"]),
        (PurePosixPath, ["/home/kim/a.txt", "/mnt/b.txt"], ["a.txt", "b.txt"]),
        (PurePosixPath, ["/home/kim/x/a.txt", "/home/kim/y/b.txt"], ["x/a.txt", "y/b.txt"]),
        (PurePosixPath, ["/data/Leo"], ["Leo"]),
    ],
)
def test_source_names_are_distinct_and_relative(path_type, paths, expected):
    assert build_source_names(list(map(path_type, paths))) == expected
