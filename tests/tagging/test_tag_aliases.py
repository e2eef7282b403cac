"""Tests of variant spellings of STTS tags in tagged corpora."""

import pytest

import satzbau
from satzbau.inputs.corpus import load_corpus
from satzbau.inputs.grammar import load_grammar

CONLLU = "1\tbeide\t_\t_\tPIDAT\t_\t_\t_\t_\t_\n2\tdamit\t_\t_\tPROAV\t_\t_\t_\t_\t_\n"


def test_variants_in_conllu_are_renamed(write):
    assert load_corpus(write("a.conllu", CONLLU)).corpus.tags_of(0) == ["PIAT", "PAV"]


@pytest.mark.parametrize("is_preloaded", [False, True])
@pytest.mark.parametrize("spelling", ["PAV PIAT", "PROAV PIDAT"])
def test_bare_tags_get_the_spelling_of_the_grammar(write, spelling, is_preloaded):
    terminals = " ".join(f"'{tag}'" for tag in f"PPER VVFIN {spelling} NN".split())
    grammar = load_grammar(write("a.cfg", f"S -> {terminals}\n"))
    path = write("a.tags", "PPER VVFIN PROAV PIDAT NN\n")
    source = satzbau.load_corpus(path) if is_preloaded else path
    corpus = load_corpus(source, grammars=[grammar]).corpus
    assert corpus.tags_of(0) == f"PPER VVFIN {spelling} NN".split()
    assert not corpus.has_words
