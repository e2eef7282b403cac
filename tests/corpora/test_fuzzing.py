"""Fuzz tests: a corrupted file yields a consistent corpus or an InputError."""

import io
import multiprocessing
import random
import zipfile

import pytest

from satzbau.core import InputError, corpora
from satzbau.core.tagging.german.ud import derive_stts_tags

CHAT = """@Begin
@Languages:\tdeu
@Participants:\tCHI Target_Child, MOT Mother
@ID:\tdeu|x|CHI|2;03.15||||Target_Child|||
*MOT:\t<ich will> [/-] geht's , im [: in] xxx Bär ? \x151_2\x15
%mor:\tverb|gehen-Fin~pron|es-Prs cm|cm adp|in~det|der noun|Bär ?
%gra:\t1|0|ROOT 2|1|NSUBJ 3|1|PUNCT 4|6|CASE 5|6|DET 6|1|OBL 7|1|PUNCT
*CHI:\t[- eng] &-uh no@s +...
@End
"""
CONLLU = """# text = im Zoo.
# age = 24.5
# line = 3
1-2\tim\t_\t_\t_\t_\t_\t_\t_\t_
1\tin\t_\tADP\tAPPR\t_\t3\tcase\t_\tCommaAfter=Yes
2\tdem\t_\tDET\tART\tPronType=Art\t3\tdet\t_\t_
3\tZoo\t_\tNOUN\tNN\t_\t0\troot\t_\t_
4\t.\t_\tPUNCT\t$.\t_\t3\tpunct\t_\t_

"""
REPEAT_COUNT = 20_000
TIMEOUT_SECONDS = 60
TOKENS = [*"\n\r\t *%@#[]<>()&+:;,.?!\"'|~-_=019\0\x15\x1c\x85\u2028²ä„", "\n\n", "9" * 30, "[/]"]


def build_zip(name, text):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


VALID_FILES = {
    "a.cha": CHAT.encode(),
    "a.txt": "„Ja“, geht's? 'so'\ndas [/] das xxx …\n".encode(),
    "a.tags": b"ART NN $.\nVVFIN\n",
    "a.csv": b'gloss,type,speaker,age\n"ja, da",question,MOT,2;03.15\nnein,,CHI,24.5\n',
    "a.conllu": CONLLU.encode() * 2,
    "prepared.conllu": b"# satzbau_format = 1\n" + CONLLU.encode() * 2,
    "a.zip": build_zip("a.cha", CHAT),
}


def corrupt_bytes(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        stop = start + rng.choice([0, 0, 1, 1, 1, 5, 60])
        token = rng.choice(TOKENS).encode()
        replacement = rng.choice([b"", token, token, rng.randbytes(1), data[start:stop] * 2])
        data = data[:start] + replacement + data[stop:]
    return data


@pytest.mark.parametrize("name", VALID_FILES)
def test_corrupted_file_yields_consistent_corpus_or_input_error(
    read_file, get_rows, tmp_path, name
):
    rng = random.Random(name)
    for _ in range(100):
        try:
            result = read_file(name, corrupt_bytes(VALID_FILES[name], rng), with_analysis=True)
        except InputError as error:
            assert name in str(error)
            continue
        corpus = result.corpus
        assert len(get_rows(corpus)) == len(result.unintelligible) > 0
        assert corpus.offsets[-1] == len(corpus.words) == len(corpus.tags)
        assert corpus.words.mask(bool).all()
        if result.analysis is not None:
            assert len(derive_stts_tags(result.analysis, corpus.words)) == len(corpus.words)
        corpora.write_conllu(corpus, tmp_path / "out.conllu", header={})
        assert len(corpora.read_sources([tmp_path / "out.conllu"]).corpus) == len(corpus)


@pytest.fixture(scope="module")
def worker_pool():
    """Provide a worker process, so that a read that hangs in native code can time out."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        yield pool


@pytest.mark.parametrize(("name", "prefix"), [("a.cha", "*MOT:\t"), ("a.txt", "a [/] ")])
@pytest.mark.parametrize(
    ("fragment", "expected"),
    [
        *((code, []) for code in ["<", "[", "(", ":", "<a> [/] ", "↫", "\x15", "@"]),
        ("'a ", ["'a"] * REPEAT_COUNT),
        ("a.", ["a." * (REPEAT_COUNT - 1), "a", ","]),
    ],
)
def test_long_repetitive_line_is_tokenised(worker_pool, write, name, prefix, fragment, expected):
    path = write(name, prefix + fragment * REPEAT_COUNT + " da .")
    corpus = worker_pool.apply_async(corpora.read_sources, [[path]]).get(TIMEOUT_SECONDS).corpus
    assert len(corpus) == 1
    assert corpus.words_of(0) == [*expected, "da"]
