"""The level of clauses in the commands. All sentences are model-written."""

import random
from pathlib import Path

import pytest

import satzbau
from satzbau import Preparation
from satzbau.core.grammars import CLAUSE_GRAMMARS
from tests.errors import expect_error

ENGLISH = Path(__file__).parents[1] / "data/english.cha"
CLAUSES = Preparation(level="clauses")
WORDS = {
    "S": ("ana", "NOUN", "_", "nsubj"),
    "O": ("tiro", "NOUN", "_", "obj"),
    "X": ("kema", "ADV", "_", "advmod"),
    "A": ("su", "AUX", "VerbForm=Fin", "aux"),
    "F": ("pelu", "VERB", "VerbForm=Fin", "root"),
    "V": ("peli", "VERB", "VerbForm=Inf", "root"),
}
SENTENCES = {
    "sov": "SOF XSOF SXOF SOVA XSOVA XOF",
    "svo": "SFO XSFO SFOX SAVO XSAVO XFO",
    "vso": "FSO XFSO FSOX ASVO XASVO XFO",
    "vos": "FOS XFOS FOSX AVOS XAVOS XFO",
    "ovs": "OFS XOFS OFSX OVAS XOVAS XOF",
    "osv": "OSF XOSF OSXF OVSA XOVSA XOF",
    "sov_v2": "SFO XFSO OFS SAOV XASOV SAXOV",
    "svo_v2": "SFO XFSO OFS SAVO XASVO SAXVO",
}


def format_treebank(patterns, language="fin", has_relations=True):
    """Return CoNLL-U with one sentence for each string of keys of `WORDS`."""
    lines = []
    for pattern in patterns:
        lines.append(f"# language = {language}")
        root = 1 + max(pattern.find("F"), pattern.find("V"))
        for index, (word, upos, features, relation) in enumerate(map(WORDS.get, pattern), 1):
            tree = f"{0 if index == root else root}\t{relation}" if has_relations else "_\t_"
            lines.append(f"{index}\t{word}\t_\t{upos}\t_\t{features}\t{tree}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("order", CLAUSE_GRAMMARS)
def test_suite_of_shipped_order_passes(order):
    result = satzbau.check(order, preparation=CLAUSES)
    assert (result.ok, result.suite) == (True, f"grammars/clauses/{order}.suite")


@pytest.mark.parametrize("order", CLAUSE_GRAMMARS)
def test_each_order_is_recovered_and_no_other_replaces_it(write, order):
    corpus = write("a.conllu", format_treebank(SENTENCES[order].split() * 20))
    result = satzbau.posterior(corpus=corpus, jobs=1)
    assert (result.outcome, result.winner) == ("supported", order)
    rivals = [name for name in CLAUSE_GRAMMARS if name != order]
    assert satzbau.posterior(corpus=corpus, against=rivals, jobs=1).winner is None


def test_free_order_has_no_winner(write):
    rng = random.Random(0)
    patterns = ["".join(rng.sample(p, len(p))) for p in SENTENCES["svo"].split() * 50]
    result = satzbau.posterior(corpus=write("a.conllu", format_treebank(patterns)), jobs=1)
    assert result.outcome in ("inadequate", "noise")


def test_corpus_without_objects_is_inadequate(write):
    corpus = write("a.conllu", format_treebank(["FSX", "XFS", "FSXX", "AVS", "XAVS", "FXS"] * 30))
    assert satzbau.posterior(corpus=corpus, jobs=1).outcome == "inadequate"


def test_smaller_order_does_not_win_against_a_better_fit(write):
    patterns = ["SFO", "SFOX", "SAVO", "SFX", "SAV", "SAVOX"] * 8 + ["XFSO"] * 4
    result = satzbau.posterior(corpus=write("a.conllu", format_treebank(patterns)), jobs=1)
    assert (result.grammars[0].name, result.outcome) == ("svo", "undecided")


def test_selection_and_cleaning_precede_the_clauses():
    corpus = satzbau.load_corpus(ENGLISH, CLAUSES)
    assert corpus.funnel.dropped == {"role": 1, "unintelligible": 1, "no-clause": 1}
    assert (corpus.funnel.kept, len(corpus)) == (30, 33)
    assert corpus.tagged(0) == "we/S need/FM a_spoon/O"


@pytest.mark.parametrize("level", [None, "clauses"])
def test_prepared_file_gives_the_scores_of_its_source(tmp_path, level):
    satzbau.prepare(ENGLISH, out := tmp_path / "a.conllu", preparation=Preparation(level=level))
    results = [satzbau.posterior(corpus=corpus, jobs=1) for corpus in (ENGLISH, out)]
    source, prepared = ([(g.name, g.strict) for g in result.grammars] for result in results)
    assert source == prepared


def test_loaded_corpus_is_reloaded_at_the_level_of_the_grammars():
    assert satzbau.posterior(corpus=satzbau.load_corpus(ENGLISH), jobs=1).winner == "svo"
    assert satzbau.coverage("vso", satzbau.load_corpus(ENGLISH)).utterances == 33


def test_grammar_over_clause_terminals_selects_the_level(write):
    grammar = write("mine.cfg", "C -> 'S' 'FM' 'O'\n")
    german = write("a.conllu", format_treebank(["SFO", "SOF"], "deu"))
    assert satzbau.coverage(grammar, german).parsed == 1
    assert len(satzbau.posterior(grammar, german, jobs=1).grammars) == 9


def test_german_treebank_stays_at_the_level_of_tags(write):
    corpus = write("a.conllu", format_treebank(["SFO"], "deu"))
    assert len(satzbau.posterior(corpus=corpus, jobs=1).grammars) == 4


def test_shipped_name_with_level_prefix_counts_once():
    result = satzbau.posterior("clauses/svo", ENGLISH, jobs=1)
    assert sorted(score.name for score in result.grammars) == sorted(CLAUSE_GRAMMARS)


def test_german_grammars_need_level_tags_to_win_in_another_language():
    by_default = satzbau.posterior(corpus=ENGLISH, preparation=Preparation(tagset="stts"), jobs=1)
    assert by_default.winner is None
    requested = satzbau.posterior(corpus=ENGLISH, preparation=Preparation(level="tags"), jobs=1)
    assert len(requested.grammars) == 4
    assert requested.outcome != "inadequate"


def test_missing_relations_are_an_error(write):
    corpus = write("a.conllu", format_treebank(["SFO"], has_relations=False))
    with expect_error("unsupported-language"):
        satzbau.posterior(corpus=corpus)
    with expect_error("missing-relations"):
        satzbau.posterior(corpus=corpus, preparation=CLAUSES)


def test_prepared_file_of_format_1_in_another_language_opens_without_a_winner(write):
    tokens = [("we", "PPER"), ("read", "VVFIN"), ("the", "ART"), ("book", "NN")]
    rows = "".join(f"{i}\t{w}\t_\t_\t{t}\t_\t_\t_\t_\t_\n" for i, (w, t) in enumerate(tokens, 1))
    text = "# satzbau_format = 1\n# tagger = ud\n" + f"# language = eng\n{rows}\n" * 100
    result = satzbau.posterior(corpus=write("a.conllu", text), jobs=1)
    assert (result.corpus.utterances, len(result.grammars), result.winner) == (100, 4, None)


def test_corpus_without_clauses_is_an_error(write):
    with expect_error("empty-corpus"):
        satzbau.posterior(corpus=write("a.conllu", format_treebank(["SF"])))


def test_conflicting_levels_are_an_error():
    with expect_error("conflicting-options"):
        satzbau.coverage("vso", ENGLISH, preparation=Preparation(level="tags"))
    with expect_error("conflicting-options"):
        Preparation(level="clauses", keep_commas=True)


def test_bigspa_orders_constituents_for_a_clause_grammar():
    result = satzbau.bigspa(train=ENGLISH, test=ENGLISH, grammars="clauses/svo", learners="chance")
    assert not any("Unknown" in note for note in result.notes)
    assert any("33 clauses" in note for note in result.notes)


@pytest.mark.parametrize(
    ("pattern", "expected_count"), [("spoon/O", 1), ("spo", 0), ("a_spoon", 1)]
)
def test_search_finds_a_word_within_a_constituent(pattern, expected_count):
    assert satzbau.search(pattern, ENGLISH, preparation=CLAUSES).found == expected_count


@pytest.mark.parametrize(
    ("name", "expected"),
    [("ud/Irish-IDT.conllu", "vso"), ("childes-current/turkish-aksu", "sov")],
)
def test_real_corpus_gets_its_textbook_order(shared, name, expected):
    assert satzbau.posterior(corpus=shared / "data" / name, jobs=1).winner == expected
