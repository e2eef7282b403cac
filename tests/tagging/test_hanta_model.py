"""The vectorised morphology and decoder, checked against HanTa and brute force."""

import gzip
import itertools
import pickle
import random
import subprocess
import sys

import numpy as np
import pytest

from satzbau.core.tagging.german import hanta
from satzbau.core.tagging.german.stts import normalise_stts
from satzbau.core.tagging.german.tagger import make_tagger
from satzbau.core.tagging.morphology import Morphology
from satzbau.core.tagging.tokens import Tokens
from satzbau.core.tagging.viterbi import Decoder

WORDS = """a oh hui mal gucken baggert kuschelig runtergefallen reinzulegen schaufelbagger würfelst
klitzekleinen zappeligste teddybären xyzzy unkaputtbar eisenbahnbrücken 1984 u-bahn"""
SENTENCES = """Der kleine Hund schläft unter dem Tisch .
willst du noch einen Keks haben ?
ich glaube , dass die Ente gleich wegschwimmt .
guck mal , was der Bagger da hochhebt !
hm
wir haben gestern die Schienen wieder auseinandergebaut , weil sie im Weg lagen ."""


def decode_tokens(tokens, log_emission, log_transition):
    order = np.argsort(-tokens.lengths, kind="stable")
    tags = np.zeros(len(tokens.word_ids), int)
    decoder = Decoder(log_emission, log_transition)
    decoder.decode(tokens.word_ids, tokens.starts[order], tokens.lengths[order], tags)
    return [tags[a : a + n].tolist() for a, n in zip(tokens.starts, tokens.lengths, strict=True)]


def assert_scores_match_hanta(words):
    morphology = Morphology(hanta.load_model())
    for _, group in itertools.groupby(sorted(words, key=len), len):
        batch = list(group)
        for word, row in zip(batch, morphology.compute_log_joint(batch), strict=True):
            actual = {tag: p for tag, p in zip(morphology.tags, row, strict=True) if p > -np.inf}
            assert actual == pytest.approx(
                dict(hanta.load_model().analyze_forward(word)), abs=1e-3
            ), word


def decode_with_hantas_parameters(utterances):
    model = hanta.load_model()
    tags = list(model.LP_wtag)
    boundary = len(tags)
    start, end = 1, 2
    log_transition = np.zeros((boundary + 1,) * 3)
    for (i, a), (j, b) in itertools.product(enumerate([*tags, start]), enumerate(tags)):
        log_transition[i, j] = [model.LP_trans_word[a, b][c] for c in [*tags, end]]
    log_transition[boundary, boundary] = [model.LP_trans_word[0, start][c] for c in [*tags, end]]
    # HanTa ignores the case of the first word, which a space before it marks here.
    tokens = Tokens.from_utterances([[" " + words[0], *words[1:]] for words in utterances])
    log_emission = np.full((len(tokens.vocabulary), boundary + 1), -np.inf)
    log_emission[0, boundary] = 0
    for row, word in zip(log_emission[1:], tokens.vocabulary[1:], strict=True):
        cased = word[0] != " "
        for tag, score in model._tag_word(word.strip(), casesensitive=cased, conditional=True):
            row[tags.index(tag)] = score
    decoded = decode_tokens(tokens, log_emission, log_transition)
    return [[normalise_stts(model.int2tag[tags[tag_id]]) for tag_id in row] for row in decoded]


def test_morphology_matches_hanta():
    assert_scores_match_hanta(WORDS.split())


def test_decoder_with_hanta_parameters_matches_hanta():
    utterances = [line.split() for line in SENTENCES.splitlines()]
    assert decode_with_hantas_parameters(utterances) == make_tagger(layer=False).tag(utterances)


def test_morphology_and_decoder_match_hanta_on_leo(shared):
    lines = (shared / "data/childes/german-leo/adult.txt").read_text("utf-8").splitlines()
    utterances = [line.split() for line in random.Random(0).sample(lines, 200)]
    words = {word.casefold() for words in utterances for word in words}
    # Morphology merges the spellings ß and ss; HanTa does not.
    assert_scores_match_hanta(word for word in words if "ss" not in word)
    actual, expected = (
        decode_with_hantas_parameters(utterances),
        make_tagger(layer=False).tag(utterances),
    )
    # HanTa prunes its search; Decoder is exact.
    assert sum(a == b for a, b in zip(actual, expected, strict=True)) >= 198


@pytest.mark.parametrize("seed", range(5))
def test_decoder_matches_brute_force(seed):
    rng, boundary = np.random.default_rng(seed), 4
    tokens = Tokens.from_utterances(
        [list(rng.choice(list("abcdef"), n)) for n in (3, 0, 5, 1, 2, 5)]
    )
    log_transition = rng.normal(size=(boundary + 1,) * 3)
    log_emission = rng.normal(size=(len(tokens.vocabulary), boundary + 1))
    log_emission[:, 1:][rng.random(log_emission[:, 1:].shape) < 0.4] = -np.inf
    log_emission[:, boundary], log_emission[0] = -np.inf, [*[-np.inf] * boundary, 0]

    def find_best_tags(words):
        def score_path(tags):
            path = [boundary, boundary, *tags, boundary, boundary]
            steps = zip(path, path[1:], path[2:], strict=False)
            return sum(log_transition[s] for s in steps) + log_emission[words, list(tags)].sum()

        return list(max(itertools.product(range(boundary), repeat=len(words)), key=score_path))

    spans = zip(tokens.starts, tokens.lengths, strict=True)
    expected = [find_best_tags(tokens.word_ids[start : start + length]) for start, length in spans]
    assert decode_tokens(tokens, log_emission, log_transition) == expected


def test_model_file_in_working_directory_is_ignored(tmp_path):
    (tmp_path / "morphmodel_ger.pgz").write_bytes(gzip.compress(pickle.dumps("not the model")))
    program = (
        "from satzbau.core.tagging import make_tagger; print(make_tagger().tag([['der', 'Hund']]))"
    )
    run = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert run.stdout.decode().strip() == "[['ART', 'NN']]"
