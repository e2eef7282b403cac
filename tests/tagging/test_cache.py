"""Cache keys, invalidation, corruption, concurrency and eviction."""

import ast
import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from satzbau.core import InputError, tagging
from satzbau.core.tagging import Preparation, annotation, cache, fingerprint, pipeline
from satzbau.core.tagging.dispatch import process_sources
from satzbau.core.tagging.german.tagger import GermanTagger

LINES = [f"der Hund frisst {count} Knochen ." for count in range(2, 8)]
TAGS = ["ART NN VVFIN CARD NN"] * len(LINES)
# Runs `prepare` in batches of two, and sends itself a signal when a function is called again.
INTERRUPTED_RUN = """
import os, pathlib, sys
from satzbau.cli.main import run
from satzbau.core.tagging import annotation
from satzbau.core.tagging.german.tagger import GermanTagger

annotation.BATCH_SIZES["hanta"] = 2
owner, name, calls_left, signal = eval(sys.argv[1])
function = getattr(owner, name)

def signal_then_call(*arguments, **options):
    global calls_left
    if not calls_left:
        os.kill(os.getpid(), signal)
    calls_left -= 1
    return function(*arguments, **options)

setattr(owner, name, signal_then_call)
sys.exit(run(sys.argv[2:]))
"""


@pytest.fixture(autouse=True)
def cache_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("SATZBAU_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def source(write):
    return write("dog.txt", "\n".join(LINES))


@pytest.fixture
def tagger_inputs(monkeypatch):
    """The utterances that reach the tagger."""
    seen, tag = [], GermanTagger.tag

    def record_and_tag(self, utterances, *arguments, **options):
        seen.extend(" ".join(words) for words in utterances)
        return tag(self, utterances, *arguments, **options)

    monkeypatch.setattr(GermanTagger, "tag", record_and_tag)
    return seen


def prepare_tag_strings(source, **settings):
    corpus = tagging.prepare_terminals([source], Preparation(**settings)).corpus
    return [" ".join(corpus.tags_of(index)) for index in range(len(corpus))]


def test_distinct_utterances_are_tagged_once(write, tagger_inputs):
    source = write("dog.txt", "\n".join([*LINES, *LINES, f"ach {LINES[0]}"]))
    assert len(prepare_tag_strings(source)) == 13
    assert tagger_inputs == LINES


def test_second_run_reads_only_the_cache(source, monkeypatch):
    first = tagging.prepare_terminals([source], Preparation())
    monkeypatch.delattr(pipeline, "process_sources")
    assert tagging.prepare_terminals([source], Preparation()).funnel == first.funnel
    assert prepare_tag_strings(source, keep_terminator=True) == [f"{string} $." for string in TAGS]


def test_edit_with_same_size_and_mtime_invalidates_cache(source, tagger_inputs):
    prepare_tag_strings(source)
    before = source.stat()
    source.write_text(source.read_text().replace("frisst 2", "mag rote"))
    os.utime(source, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert prepare_tag_strings(source)[0].endswith("ADJA NN")
    assert tagger_inputs == [*LINES, "der Hund mag rote Knochen ."]


def test_edit_during_run_is_not_cached(source, monkeypatch):
    original = process_sources

    def edit_then_process(*arguments):
        source.write_text("die Katze schläft .")
        return original(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "process_sources", edit_then_process)
        prepare_tag_strings(source)
    source.write_text("\n".join(LINES))
    assert prepare_tag_strings(source) == TAGS


def test_edited_word_lists_and_corrections_invalidate_cache(source, write):
    user_files = {"word_lists": write("list.txt", "[fillers]"), "corrections": write("own.txt", "")}
    assert prepare_tag_strings(source, **user_files) == TAGS
    write("list.txt", "[fillers]\n2")
    assert prepare_tag_strings(source, **user_files)[0] == "ART NN VVFIN NN"
    write("own.txt", "Hund -> NE")
    assert prepare_tag_strings(source, **user_files)[0] == "ART NE VVFIN NN"


def test_changed_tagger_identity_invalidates_tags(source, tagger_inputs, monkeypatch):
    prepare_tag_strings(source)
    monkeypatch.setattr(GermanTagger, "identity", "a later version")
    prepare_tag_strings(source)
    assert tagger_inputs == LINES * 2


@pytest.mark.parametrize("name", ["module.py", "words.txt", "model.json"])
def test_changed_nested_dependency_invalidates_cache(
    source, tagger_inputs, write, monkeypatch, name
):
    dependency = write(f"package/nested/deeper/{name}", "version 1")
    monkeypatch.setattr(
        fingerprint, "SOURCE_GLOBS", [(dependency.parents[2], fingerprint.SOURCE_GLOBS[0][1])]
    )
    prepare_tag_strings(source)
    monkeypatch.setattr("satzbau.core.tagging.cleaning.MIN_WORD_COUNT", 6)
    assert prepare_tag_strings(source) == TAGS
    dependency.write_text("version 2")
    with pytest.raises(InputError, match="fragments 6"):
        prepare_tag_strings(source)
    monkeypatch.setattr("satzbau.core.tagging.cleaning.MIN_WORD_COUNT", 3)
    prepare_tag_strings(source)
    assert tagger_inputs == LINES * 2


def test_dependency_files_cover_all_imports_and_data():
    files = {path.resolve() for path in fingerprint.list_dependency_files()}
    assert {path.resolve() for path in Path(tagging.__file__).parent.rglob("*.txt")} <= files
    core_directory = Path(fingerprint.errors.__file__).parent
    imported = set()
    for path in (path for path in files if path.suffix == ".py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("satzbau.core"):
                module = core_directory.joinpath(*node.module.split(".")[2:])
                for target in (module, *(module / alias.name for alias in node.names)):
                    candidates = (target / "__init__.py", Path(f"{target}.py"))
                    imported |= {file.resolve() for file in candidates if file.is_file()}
    assert len(imported) > 40
    assert imported <= files


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: (
            data.replace(b"VVFIN", b"VVINF") if b"VVFIN" in data else data[:-9] + data[-8:]
        ),
        lambda data: bytes(reversed(data)),
    ],
)
def test_corrupt_files_are_recomputed(source, cache_directory, tagger_inputs, corrupt):
    prepare_tag_strings(source)
    for path in cache_directory.iterdir():
        path.write_bytes(corrupt(path.read_bytes()))
    assert prepare_tag_strings(source) == prepare_tag_strings(source) == TAGS
    assert tagger_inputs == LINES * 2


def test_renamed_cache_file_is_rejected(source, write, cache_directory):
    prepare_tag_strings(write("cat.txt", "die Katze schläft ."))
    (other,) = cache_directory.glob("corpus-*")
    prepare_tag_strings(source)
    (expected_path,) = set(cache_directory.glob("corpus-*")) - {other}
    other.replace(expected_path)
    assert prepare_tag_strings(source) == TAGS


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS, errno.EACCES])
def test_write_failure_adds_note(cli, source, cache_directory, monkeypatch, code):
    def raise_os_error(descriptor):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(os, "fsync", raise_os_error)
    result = cli("prepare", source, "--json")
    assert result.json["kept"] == len(LINES)
    assert os.strerror(code) in result.err
    assert list(cache_directory.iterdir()) == []


def test_file_at_cache_path_adds_note(cli, source, cache_directory):
    cache_directory.write_text("mine")
    result = cli("prepare", source)
    assert (result.code, "SATZBAU_CACHE" in result.err) == (0, True)
    assert cli("cache", "--clear").code == 0
    assert cache_directory.read_text() == "mine"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize(
    ("stop", "code", "remaining_count"),
    [
        (f"GermanTagger, 'tag', 2, {signal.SIGINT}", 130, 2),
        ("GermanTagger, 'tag', 1, 9", -9, 4),
        ("os, 'fsync', 1, 9", -9, 4),
        (f"os, 'fsync', 4, {signal.SIGINT}", 130, 0),
    ],
)
def test_interrupted_run_writes_no_output_and_resumes(
    source, tagger_inputs, stop, code, remaining_count
):
    out = source.with_name("out") / "dog.conllu"
    command = [sys.executable, "-c", INTERRUPTED_RUN, stop, "prepare", source, "--out", out]
    stopped = subprocess.run(command, capture_output=True, text=True)
    assert (stopped.returncode, "Traceback" in stopped.stderr) == (code, False)
    assert not list(out.parent.glob("*"))
    assert prepare_tag_strings(source) == TAGS
    assert tagger_inputs == LINES[len(LINES) - remaining_count :]


def test_concurrent_runs_share_cache(source, monkeypatch):
    """The second run starts and ends while the first has a file half-written."""
    monkeypatch.setitem(annotation.BATCH_SIZES, "hanta", 2)
    fsync, second = os.fsync, []

    def run_second_then_fsync(descriptor):
        monkeypatch.setattr(os, "fsync", fsync)
        second.append(prepare_tag_strings(source))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", run_second_then_fsync)
    assert [prepare_tag_strings(source), prepare_tag_strings(source), *second] == [TAGS] * 3
    assert [entry.kind for entry in cache.list_cache_entries()].count("unfinished") == 0


def test_eviction_removes_least_recently_used(source, write, cache_directory, monkeypatch):
    prepare_tag_strings(source)
    old = set(cache_directory.iterdir())
    for path in old:
        os.utime(path, (0, 0))
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", sum(path.stat().st_size for path in old))
    prepare_tag_strings(write("cat.txt", "die Katze schläft ."))
    assert len(list(cache_directory.glob("corpus-*"))) == 1
    assert not old & set(cache_directory.glob("corpus-*"))


def test_clear_removes_only_cache_files(cli, source, cache_directory, write):
    prepare_tag_strings(source)
    write(f"cache/.corpus-{'0' * 32}.npz.0a1b2c3d4e5f.part", "left by a kill")
    unrelated_files = [
        write(f"cache/{name}", "mine") for name in ("corpus-1.npz", "tags-a/b", "c.part")
    ]
    listing = cli("cache", "--json").json
    assert (listing["files"], listing["folder"]) == (3, str(cache_directory))
    assert cli("cache", "--clear", "--json").json["bytes"] == listing["bytes"]
    assert sorted(path for path in cache_directory.rglob("*") if path.is_file()) == sorted(
        unrelated_files
    )
    assert "is empty" in cli("cache").out
