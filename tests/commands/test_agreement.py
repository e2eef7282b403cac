"""Terminals with features, through the commands. All sentences are model-written."""

import itertools
import math

import pytest

import satzbau
from satzbau import Preparation, inputs
from satzbau.core import pcfg
from satzbau.core.grammars import AGREEMENT_GRAMMARS, compile_text, erase_grammar

STTS = '%include "stts.cfg"\n'
AGREEING = STTS + (
    "S -> NP[case=nom, agr=?a] VVFIN[agr=?a] NP[case=acc]?\n"
    "NP[case=?c, agr=?a] -> ART[case=?c, agr=?a] NN[case=?c, agr=?a] | PPER[case=?c, agr=?a]\n"
)
TAGGED = (
    "er/PPER lacht/VVFIN\nwir/PPER sehen/VVFIN ihn/PPER\nder/ART Hund/NN sieht/VVFIN mich/PPER\n"
    "die/ART Hunde/NN bellen/VVFIN\ndie/ART Hunde/NN bellt/VVFIN\n"
)
AS_WRITTEN = Preparation(clean=False, language="deu")


def count_parses(grammar, texts, **options):
    return [sentence.parses for sentence in satzbau.parse(grammar, texts, **options).sentences]


def test_terminal_matches_if_one_reading_unifies():
    texts = ["die Frau sieht die Kinder", "ich sehe ihn", "ich sieht ihn", "ihn sehe ich"]
    assert count_parses(compile_text(AGREEING), texts) == [1, 1, 0, 0]


def test_bare_tags_have_all_readings_and_one_parse():
    texts = ["ART NN VVFIN ART NN", "ART NN[num=pl] VVFIN[num=sg]", "ART NN[num=pl] VVFIN[num=pl]"]
    result = satzbau.parse(compile_text(AGREEING), texts, k=3)
    assert [sentence.parses for sentence in result.sentences] == [1, 0, 1]
    assert len(result.sentences[0].trees) == 1


def test_parse_counts_of_bare_tags_equal_those_without_features():
    grammar = compile_text(STTS + "NP[num=?n] -> NN[num=?n] | NP[num=?n] APPR NP")
    texts = [" APPR ".join(["NN"] * size) for size in range(1, 7)]
    assert count_parses(grammar, texts) == [1, 1, 2, 5, 14, 42]


def test_form_selects_a_word():
    grammar = compile_text(STTS + "S -> KOUS[form=weil] PPER VVFIN")
    texts = ["Weil/KOUS er/PPER lacht/VVFIN", "dass/KOUS er/PPER lacht/VVFIN", "KOUS PPER VVFIN"]
    assert count_parses(grammar, texts) == [1, 0, 1]


def test_bare_tag_matches_its_split_forms_unless_a_twin_rule_has_them():
    grammar = compile_text(STTS + "S -> PPER VVFIN PPER | 'PPER_es' VVFIN PPER | 'PPER_es' VAFIN")
    texts = ["er/PPER sieht/VVFIN es/PPER", "es/PPER sieht/VVFIN es/PPER", "er/PPER ist/VAFIN"]
    assert count_parses(grammar, texts) == [1, 1, 0]


def test_splitting_a_tag_keeps_the_coverage():
    split = satzbau.coverage("sov_v2", preparation=Preparation(split=("es",)))
    assert split.parsed == satzbau.coverage("sov_v2").parsed


def test_trained_grammar_is_a_distribution_over_the_classes(write):
    grammar = compile_text(AGREEING)
    corpus = satzbau.load_corpus(write("c.txt", TAGGED), AS_WRITTEN, grammars=[grammar])
    matched = inputs.match_grammar(grammar, corpus)
    classes = corpus.strings.symbols
    strings = pcfg.Strings.from_sequences(itertools.product(classes, repeat=2))
    weights = pcfg.train(pcfg.parse(matched, corpus.strings)).probabilities
    for lhs in {rule.lhs for rule in matched.rules}:
        assert sum(
            w for r, w in zip(matched.rules, weights, strict=True) if r.lhs == lhs
        ) == pytest.approx(1)
    inside = pcfg.parse(matched, strings).compute_inside(weights)
    assert 0 < sum(map(math.exp, inside.log_probabilities)) < 1


def test_grammars_of_a_comparison_generate_the_same_classes(write):
    grammar = compile_text(AGREEING, "agreeing")
    plain, path = (
        compile_text(STTS + "S -> (ART NN | PPER) VVFIN PPER?", "plain"),
        write("c.txt", TAGGED),
    )
    both = satzbau.posterior(grammar, path, against=plain, preparation=AS_WRITTEN)
    assert {score.name: score.parsed for score in both.grammars} == {"agreeing": 4, "plain": 5}
    emitted = [{t for t in g.terminals if "[" not in t} for g in both.trained.values()]
    assert emitted[0] == emitted[1]
    alone = satzbau.posterior(plain, path, against=plain, preparation=AS_WRITTEN)
    assert alone.corpus.distinct < both.corpus.distinct


def test_saved_grammar_gives_the_same_probabilities_also_to_unseen_classes(write, tmp_path):
    grammar, path, out = compile_text(AGREEING), write("c.txt", TAGGED), tmp_path / "g.pcfg"
    satzbau.train(grammar, path, out=out, preparation=AS_WRITTEN)
    texts = ["er/PPER lacht/VVFIN", "du/PPER siehst/VVFIN die/ART Frau/NN"]
    direct = satzbau.parse(grammar, texts, train=path, preparation=AS_WRITTEN).sentences
    saved = satzbau.parse(out, texts).sentences
    assert direct[0].log_probability == pytest.approx(saved[0].log_probability, abs=1e-3)
    assert direct[1].log_probability > -math.inf < saved[1].log_probability


@pytest.mark.parametrize(
    ("text", "feature"),
    [("die Hunde bellt", "num"), ("ich sehe der Hund", "case"), ("mit den Hund", "case")],
)
def test_failed_parse_names_the_clashing_feature(text, feature):
    [clash] = satzbau.parse("sov_v2_agr", text).sentences[0].diagnosis.clashes
    assert clash.feature == feature


def test_failed_parse_names_the_clash_in_a_lexical_grammar():
    grammar = compile_text(
        "S -> N[n=?n] V[n=?n]\nN[n=sg] -> 'er'\nN[n=pl] -> 'wir'\n"
        "V[n=sg] -> 'lacht'\nV[n=pl] -> 'lachen'"
    )
    assert "n: “er” is sg, “lachen” is pl" in str(satzbau.parse(grammar, "er lachen"))


def test_prepared_file_stores_readings_and_corrections_set_them(write, tmp_path):
    corrections = write("fixes.txt", "Hunde -> NN[num=sg, gen=f]\n")
    path, out = write("c.txt", TAGGED), tmp_path / "c.conllu"
    satzbau.prepare(
        path, out, preparation=Preparation(clean=False, language="deu", corrections=(corrections,))
    )
    assert "Readings=case=nom,num=sg,per=3,gen=m\n" in out.read_text(encoding="utf-8")
    parses = [s.parses for s in satzbau.parse(compile_text(AGREEING), corpus=out).sentences]
    assert parses == [1, 1, 1, 0, 1]


def test_readings_come_from_the_features_of_a_treebank(write):
    row = "{}\t{}\t_\t{}\t_\tNumber={}\t{}\t{}\t_\t_\n"
    sentences = (
        row.format(1, "sheep", "NOUN", noun, 2, "nsubj")
        + row.format(2, "ran", "VERB", "Plur", 0, "root")
        for noun in ("Plur", "Sing")
    )
    grammar = compile_text("%feature num sg pl\nS -> 'NOUN'[num=?n] 'VERB'[num=?n]")
    settings = Preparation(clean=False, language="eng", tagset="upos")
    result = satzbau.parse(
        grammar, corpus=write("t.conllu", "\n".join(sentences) + "\n"), preparation=settings
    )
    assert [sentence.parses for sentence in result.sentences] == [1, 0]


def test_object_pronoun_in_the_prefield_is_not_the_subject():
    tree = str(satzbau.parse("sov_v2_agr", "Ihn sieht der Hund").sentences[0].tree)
    assert tree.index("(Subject") > tree.index("Ihn")


def test_suite_of_the_agreement_grammar_passes():
    assert satzbau.check("sov_v2_agr").ok


@pytest.mark.parametrize("name", AGREEMENT_GRAMMARS)
def test_plain_grammar_is_the_erased_grammar_without_its_own_rules(name):
    erased, plain = erase_grammar(satzbau.load_grammar(name)), satzbau.load_grammar(name[:-4])
    shared = {rule for rule in erased.rules if "agr_only" not in rule.origin.path}
    assert shared == set(plain.rules)


def test_default_rivals_of_an_agreement_grammar_have_agreement():
    compared, _ = inputs.load_compared_grammars("sov_v2_agr", None)
    assert {grammar.name for grammar in compared} == set(AGREEMENT_GRAMMARS)
