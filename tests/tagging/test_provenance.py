"""A prepared file records its tagger, settings and funnel, and reading it restores them."""

from pathlib import Path

import pytest

import satzbau
from satzbau import Preparation

TRANSCRIPT = """speaker,role,text
MOT,Mother,der Hund schläft jetzt .
MOT,Mother,ja .
FAT,Father,wir bauen einen Turm .
FAT,Father,du hast den Ball .
CHI,Target_Child,ich will den Ball .
"""


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "talk.csv"
    path.write_text(TRANSCRIPT, encoding="utf-8")
    return path


def prepare_file(source, name="prepared.conllu", **settings):
    out = source.with_name(name)
    satzbau.prepare(source, out, preparation=Preparation(**settings))
    return out


def test_prepared_file_has_funnel_and_signature_of_its_source(source):
    settings = {"roles": "all", "skip": "fillers"}
    raw = satzbau.load_corpus(source, Preparation(**settings))
    stored = satzbau.load_corpus(prepare_file(source, **settings))
    assert (stored.funnel, stored.tagger) == (raw.funnel, "hanta")
    assert (stored.funnel.read, stored.funnel.kept) == (5, 4)
    raw_signature, signature = (satzbau.posterior(corpus=c).signature for c in (raw, stored))
    assert signature == raw_signature
    assert "|tagger:hanta|roles:all|skip:fillers|" in signature


def test_cached_corpus_keeps_provenance(source):
    out = prepare_file(source)
    first, second = (satzbau.load_corpus(out).provenance for _ in range(2))
    assert first == second
    assert (first.is_edited, first.is_complete, first.funnel.read) == (False, True, 5)


def test_prepared_file_has_no_absolute_path(source, tmp_path):
    corrections = tmp_path / "fixes.txt"
    corrections.write_text("Turm -> NE\n", encoding="utf-8")
    out = prepare_file(source, corrections=corrections)
    assert tmp_path.name not in out.read_text(encoding="utf-8")
    assert satzbau.load_corpus(out).provenance.settings == {"corrections": "fixes.txt"}


@pytest.mark.parametrize("is_concatenated", [False, True])
def test_funnels_of_several_files_are_summed(source, is_concatenated):
    paths = [prepare_file(source), prepare_file(source, "child.conllu", roles="child")]
    if is_concatenated:
        paths[0].write_bytes(b"".join(path.read_bytes() for path in paths))
        paths.pop()
    corpus = satzbau.load_corpus(paths)
    assert (corpus.funnel.read, corpus.funnel.kept, corpus.funnel.dropped["role"]) == (10, 4, 5)
    assert corpus.provenance.settings == {"roles": "default+child"}


@pytest.mark.parametrize(
    ("edit", "read", "kept", "removed"),
    [
        (lambda sentences: sentences[:-1], 5, 2, 1),
        (lambda sentences: [*sentences, sentences[-1]], 6, 4, 0),
        (lambda sentences: [s.replace("\tNN\t", "\tNE\t") for s in sentences], 5, 3, 0),
    ],
)
def test_edited_file_is_marked_and_counted(source, edit, read, kept, removed):
    out = prepare_file(source)
    sentences = out.read_text(encoding="utf-8").strip().split("\n\n")
    out.write_text("\n\n".join(edit(sentences)) + "\n\n", encoding="utf-8")
    for path in (out, prepare_file(out, "again.conllu")):
        corpus = satzbau.load_corpus(path)
        assert (corpus.funnel.read, corpus.funnel.kept, len(corpus)) == (read, kept, kept)
        assert corpus.funnel.dropped.get("edited", 0) == removed
        assert "|edited:True|" in satzbau.posterior(corpus=corpus).signature


def test_crlf_conversion_is_not_an_edit(source):
    out = prepare_file(source)
    out.write_bytes(out.read_bytes().replace(b"\n", b"\r\n"))
    assert not satzbau.load_corpus(out).provenance.is_edited


def test_further_selection_extends_the_funnel(source):
    out = prepare_file(source, roles="all")
    selected = satzbau.load_corpus(out, Preparation(roles="Father"))
    again = satzbau.load_corpus(prepare_file(out, "again.conllu", roles="Father"))
    for corpus in (selected, again):
        assert (corpus.funnel.read, corpus.funnel.kept, corpus.tagger) == (5, 2, "hanta")
        assert corpus.funnel.steps[-1] == ("role", 0, 2)
        assert corpus.provenance.settings == {"roles": "all>Father"}


@pytest.mark.parametrize("damage", ['{"read": 5', "[]", '{"read": -1, "steps": []}', "null"])
def test_damaged_funnel_gives_incomplete_provenance(source, damage):
    out = prepare_file(source)
    text = out.read_text(encoding="utf-8").replace("# funnel =", f"# funnel = {damage}\n# old =")
    out.write_text(text, encoding="utf-8")
    provenance = satzbau.load_corpus(out).provenance
    assert (provenance.is_complete, provenance.funnel.read) == (False, 3)


def test_version_1_file_gives_its_tagger():
    corpus = satzbau.load_corpus(Path(__file__).parents[1] / "stored" / "corpus-1.conllu")
    assert (corpus.tagger, corpus.funnel.read, corpus.provenance.is_complete) == ("hanta", 2, False)
    assert corpus.provenance.generators == ("satzbau 0.1.0",)


def test_report_shows_stored_provenance(source):
    html = satzbau.report(corpus=prepare_file(source, skip="fillers")).html
    assert "3 of 5 utterances" in html
    assert "by HanTa" in html
    assert "skip = fillers" in html
