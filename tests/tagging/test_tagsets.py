"""Tagsets other than STTS, through the public functions. The sentences are model-written."""

import pytest

import satzbau
from satzbau import Preparation
from satzbau.core import ignore_progress, tagging
from satzbau.core.tagging.hanta_tagger import HantaTagger, load_model
from tests.errors import expect_error

TREEBANK = """\
1\twho\twho\tPRON\tWP\t_\t2\tnsubj\t_\t_
2\tate\teat\tVERB\tVBD\t_\t0\troot\t_\t_
3\t,\t,\tPUNCT\t,\t_\t2\tpunct\t_\t_
4\tthe\tthe\tDET\tDT\t_\t5\tdet\t_\t_
5\tpear\tpear\tNOUN\tNN\t_\t2\tobj\t_\t_
"""
CHAT = """\
@Begin
@Languages:\teng
@Participants:\tMOT Mother
*MOT:\tshe feeds the goat .
%mor:\tpro:sub|she v|feed-3S det|the n|goat .
@End
"""
ENGLISH = "The dog chased a cat.\nDogs bark!\nShe doesn't like the water.\nThe cat saw the dog.\n"
WORD_GRAMMAR = """\
S -> NP V NP?
NP -> ('the' | 'a') ('dog' | 'cat') | 'dogs'
V -> 'chased' | 'saw' | 'bark'
"""
TERMINALS = {
    "xpos": "WP VBD DT NN",
    "upos": "PRON VERB DET NOUN",
    "stts": "PWS VVFIN ART NN",
    "words": "Who ate the pear",
}


@pytest.fixture
def write_grammar(write):
    def write_flat_grammar(terminals, name="flat.cfg"):
        return write(name, "S -> " + " ".join(f"'{t}'" for t in terminals.split()) + "\n")

    return write_flat_grammar


@pytest.mark.parametrize("stored", [None, "upos", "xpos", "words"])
def test_terminals_choose_tagset_of_source_and_prepared_file(
    stored, write, write_grammar, tmp_path
):
    source, out = write("a.conllu", TREEBANK), tmp_path / "prepared.conllu"
    satzbau.prepare(source, out, preparation=Preparation(tagset=stored))
    assert satzbau.load_corpus(out).tagset.name == (stored or "stts")
    for name, terminals in TERMINALS.items():
        for corpus in (source, out, satzbau.load_corpus(source)):
            result = satzbau.parse(write_grammar(terminals), corpus=corpus)
            assert result.parsed == 1
            assert any(f"--tagset {name}" in note for note in result.notes) == (name != "stts")
    analysis = satzbau.load_corpus(out).corpus.annotations["analysis"]
    assert [row.split("\t")[2:] for row in analysis.get_slice(0, 4)] == [
        *(["nsubj", "1"], ["root", "0"], ["det", "1"], ["obj", "-2"])
    ]


def test_note_does_not_claim_missing_features(write):
    notes = satzbau.load_corpus(write("a.conllu", TREEBANK)).notes
    assert any("UPOS, XPOS and relations" in note for note in notes)


def test_mor_categories_train_and_split(write, write_grammar):
    source = write("a.cha", CHAT)
    assert satzbau.train(write_grammar("pro:sub v det n"), source).parsed == 1
    split = satzbau.load_corpus(source, Preparation(split="pro:sub_she"))
    assert split.corpus.tags_of(0) == ["pro:sub_she", "v", "det", "n"]
    with expect_error("missing-tagset"):
        satzbau.load_corpus(write("a.conllu", TREEBANK), Preparation(tagset="mor"))


def test_word_grammar_ignores_case_punctuation_and_length(write):
    grammar, source = write("toy.cfg", WORD_GRAMMAR), write("a.txt", ENGLISH)
    assert satzbau.parse(grammar, corpus=source).parsed == 3
    assert satzbau.parse(grammar, "The dog saw a cat.").parsed == 1
    write("toy.suite", "Dogs bark.\n* Bark dogs.\n")
    assert [item.status for item in satzbau.check(grammar).items] == ["passed"] * 2


@pytest.mark.parametrize("terminals", ["PRP VBZ RB VB DT NN", "PRON AUX PART VERB DET NOUN"])
def test_english_text_is_tagged_with_clitics_split(terminals, write, write_grammar):
    grammar = write_grammar(terminals)
    assert satzbau.parse(grammar, corpus=write("a.txt", ENGLISH)).parsed == 1
    assert satzbau.parse(grammar, "She doesn't like the water.").parsed == 1
    assert satzbau.parse(grammar, terminals).parsed == 1


@pytest.mark.parametrize("text", ["the dog slept", "der Hund schläft"])
def test_language_of_short_typed_text_is_identified(text, write_grammar):
    assert satzbau.parse(write_grammar("DET NOUN VERB"), text).parsed == 1


def test_dutch_and_german_get_universal_tags(write):
    for language, text, expected in [
        ("nld", "ik heb de hond gezien", "PRON AUX DET NOUN VERB"),
        ("deu", "wir spielen im Garten", "PRON VERB ADP DET NOUN"),
    ]:
        settings = Preparation(language=language, tagset="upos")
        corpus = satzbau.load_corpus(write(f"{language}.txt", text), settings).corpus
        assert corpus.tags_of(0) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("the dog sleeps", "DT NN VBZ"),
        ("my little dog barks", "PRP$ JJ NN VBZ"),
        ("the dogs sleep", "DT NNS VBP"),
        ("dogs bark", "NNS VBP"),
        ("the toy cars", "DT NN NNS"),
        ("I like the dog toys", "PRP VBP DT NN NNS"),
        ("can the dogs sleep", "MD DT NNS VB"),
    ],
)
def test_english_tagger_finds_the_verb_of_a_short_clause(text, expected):
    assert tagging.make_universal_tagger("hanta", "eng").tag([text.split()]) == [expected.split()]


@pytest.mark.parametrize(
    ("article_tag", "tagset", "expected"),
    [("D", "xpos", "V P D N"), ("_", "xpos", "V P N"), ("D", "upos", "VERB ADP DET NOUN")],
)
@pytest.mark.parametrize("prepared_tagset", [None, "upos", "xpos"])
def test_contraction_keeps_the_tags_of_both_parts(
    write, article_tag, tagset, expected, prepared_tagset
):
    rows = [
        "1 viens VERB V",
        "2-3 du _ _",
        "2 de ADP P",
        f"3 le DET {article_tag}",
        "4 parc NOUN N",
    ]
    lines = ("{}\t{}\t_\t{}\t{}\t_\t_\t_\t_\t_\n".format(*row.split()) for row in rows)
    source = write("a.conllu", "# language = fra\n" + "".join(lines))
    if prepared_tagset:
        output = source.with_name("b.conllu")
        satzbau.prepare(source, out=output, preparation=Preparation(tagset=prepared_tagset))
        source = output
    corpus = satzbau.load_corpus(source, Preparation(tagset=tagset)).corpus
    assert corpus.tags_of(0) == expected.split()


@pytest.mark.parametrize(
    ("tagset", "expected"), [("stts", "PPER VVFIN APPRART NN"), ("words", "wir spielen im Garten")]
)
def test_corpus_prepared_with_universal_tags_has_each_contraction_once(write, tagset, expected):
    source = write("a.txt", "wir spielen im Garten")
    output = source.with_name("b.conllu")
    satzbau.prepare(source, out=output, preparation=Preparation(tagset="upos"))
    corpus = satzbau.load_corpus(output, Preparation(tagset=tagset)).corpus
    assert corpus.tags_of(0) == expected.split()


def test_batched_decoder_matches_hanta():
    lines = [*ENGLISH.replace("n't", " n't").splitlines(), "The zorbs were glimmering in London."]
    utterances = [[*line[:-1].split(), line[-1]] for line in lines]
    tagger = tagging.make_universal_tagger("hanta", "eng")
    decoded = HantaTagger.decode(tagger, utterances, ignore_progress)
    assert decoded == [load_model("en").tag_sent(words, taglevel=0) for words in utterances]


def test_german_grammars_refuse_english_text(write):
    with expect_error("unsupported-language"):
        satzbau.posterior(corpus=write("a.txt", ENGLISH))


def test_default_rivals_of_another_tagset_are_left_out(write, write_grammar):
    source, grammar = write("a.conllu", TREEBANK), write_grammar(TERMINALS["xpos"])
    assert [score.name for score in satzbau.posterior(grammar, source).grammars] == ["flat"]
    with expect_error("mixed-tagsets"):
        satzbau.posterior(grammar, source, against=write_grammar(TERMINALS["upos"], "u.cfg"))


def test_tag_map_merges_tags_and_keeps_finite_verbs(write, write_grammar, tmp_path):
    source, out = write("a.conllu", TREEBANK), tmp_path / "mapped.conllu"
    settings = Preparation(tag_map=write("a.map", "# nominals\nWP NN -> N\nVB* -> V\nDT\tD\n"))
    grammar = write_grammar("N V D N")
    satzbau.prepare(source, out, preparation=settings)
    for result in (
        satzbau.coverage(grammar, source, preparation=settings),
        satzbau.coverage(grammar, out),
    ):
        assert (result.parsed, result.moved_tags) == (1, ("V",))
    assert satzbau.parse(grammar, "who ate the pear", preparation=settings).parsed == 1
    with expect_error("tag-map-syntax"):
        satzbau.load_corpus(source, Preparation(tag_map=write("b.map", "NN -> N\nNN -> M\n")))


def test_corrections_use_the_tagset(write):
    source = write("a.conllu", TREEBANK)
    settings = Preparation(tagset="upos", corrections=write("fix.txt", "DET [pear] -> PROPN\n"))
    assert satzbau.load_corpus(source, settings).corpus.tags_of(0)[-1] == "PROPN"
    with expect_error("unknown-tag"):
        satzbau.load_corpus(
            source, Preparation(tagset="upos", corrections=write("b.txt", "a -> NN"))
        )


def test_bigspa_orders_the_grammars_tagset(write):
    source = write("a.txt", "The dog chased a cat.\nThe cat saw the dog.\n" * 10)
    result = satzbau.bigspa(source, grammars=write("toy.cfg", WORD_GRAMMAR), jobs=1)
    assert any("--tagset words" in note for note in result.notes)


def test_search_pattern_chooses_tagset(write):
    for pattern in ("DT NN", "DET NOUN", "ART NN", "the pear"):
        assert satzbau.search(pattern, write("a.conllu", TREEBANK)).found == 1
    assert satzbau.search("doesn't like", write("a.txt", ENGLISH)).found == 1
    french = write("b.txt", "tu ne veux pas des pommes\nil se lave dans la mer\n")
    assert satzbau.search("la mer", french).found == 1
