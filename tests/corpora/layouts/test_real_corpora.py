"""Tests of layout detection on real corpora: Leo in each layout, and plain files as plain."""

import random
import textwrap

import pytest

import satzbau
from satzbau.core import corpora

LINE_COUNT = 3000
CHILD_LINE = "das Auto ist da weg ."
TRANSCRIPT_TEMPLATES = [
    "MOT: {text}\nCHI: {child}",
    "Mutter: {text} [lacht]\nKind: {child}",
    "MOT\t{text}\nCHI\t{child}",
    "*MOT:\t{text}\n%com:\tzeigt auf das Auto\n*CHI:\t{child}",
    "{{{time}}} {n:04} MOT °h {text} (0.4) ((hustet))\n{{{time}}} {n:04} CHI {child}",
    "{n}\t[{time}]\tMutter: {text}",
    "MOT\t\t{time}.000\t{time}.900\t{text}\nCHI\t\t{time}.900\t{time}.990\t{child}",
    "{n}\n{time},000 --> {time},900\n{text}\n",
    *("{n}. {text}", "{n} {text}", "({n}) {text}", "{time} {text}", "[{time}] {text}"),
]


def list_tag_strings(path):
    corpus = satzbau.load_corpus(path).corpus
    return [corpus.tags_of(index) for index in range(len(corpus))]


@pytest.fixture(scope="module")
def leo_lines(shared):
    return (
        (shared / "data/childes/german-leo/adult.txt").read_text("utf-8").splitlines()[:LINE_COUNT]
    )


@pytest.fixture(scope="module")
def plain_path(leo_lines, tmp_path_factory):
    path = tmp_path_factory.mktemp("leo") / "plain.txt"
    path.write_text("\n".join(leo_lines), "utf-8")
    return path


@pytest.mark.parametrize("template", TRANSCRIPT_TEMPLATES)
def test_transcript_gives_tag_strings_of_plain_file(leo_lines, plain_path, write, template):
    times = (f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}" for n in range(LINE_COUNT))
    lines = (
        template.format(n=n, time=time, text=text, child=CHILD_LINE)
        for n, (time, text) in enumerate(zip(times, leo_lines, strict=True), 1)
    )
    assert list_tag_strings(write("a.txt", "\n".join(lines))) == list_tag_strings(plain_path)


@pytest.mark.parametrize("width", [72, 1000, 10**7])
def test_prose_gives_tag_strings_of_plain_file(leo_lines, plain_path, write, width):
    paragraphs = (" ".join(leo_lines[i : i + 10]) for i in range(0, LINE_COUNT, 10))
    wrapped = (textwrap.fill(x, width, break_on_hyphens=False) for x in paragraphs)
    text = ("\n\n" if width < 10**7 else " ").join(wrapped)
    assert list_tag_strings(write("a.txt", text)) == list_tag_strings(plain_path)


@pytest.mark.parametrize(
    ("token", "separator", "sentence"),
    [
        ("{0}/{1}", " ", "{} ./$."),
        ("{0}_{1}", " ", "{}"),
        ("{0}\t{1}\t{0}", "\n", "{}\n.\t$.\t."),
        ("{1}", " ", "{}"),
        ("({1} {0})", " ", "(S {})"),
        ("({1} {0})", "\n    ", "( (S\n    {}))"),
    ],
)
def test_tagged_text_gives_tag_strings_of_plain_file(plain_path, write, token, separator, sentence):
    corpus = satzbau.load_corpus(plain_path).corpus
    rows = (
        map(token.format, corpus.words_of(i), corpus.tags_of(i), strict=True)
        for i in range(len(corpus))
    )
    text = "\n".join(sentence.format(separator.join(row)) for row in rows)
    assert list_tag_strings(write("a.txt", text)) == list_tag_strings(plain_path)


def test_plain_corpora_and_their_excerpts_are_plain(shared, read_file):
    generator = random.Random(0)
    paths = sorted((shared / "data/childes").glob("*/*.txt"))
    assert paths
    for path in paths:
        result = corpora.read_sources([path])
        lines = list(filter(None, map(str.strip, path.read_text("utf-8").split("\n"))))
        assert result.layouts == ("lines",), path
        assert result.corpus.text.get_slice(0, len(result.corpus)) == lines
        for length in (1, 2, 3, 5, 20) * 4:
            start = generator.randrange(len(lines) - length)
            excerpt = "\n".join(lines[start : start + length])
            assert read_file("a.txt", excerpt).layouts == ("lines",), excerpt


def test_treebank_leaves_are_the_words(shared):
    corpus = corpora.read_sources([shared / "data/childes-treebank/trees.txt"]).corpus

    def list_leaves(node):
        return (
            [node] if isinstance(node, str) else [x for c in node.children for x in list_leaves(c)]
        )

    assert len(corpus) == 1000
    for index in range(len(corpus)):
        assert list_leaves(corpora.parse_tree(corpus.tree[index])) == corpus.words_of(index)
