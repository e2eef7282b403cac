"""The extraction of clauses from dependency trees. All sentences are model-written."""

import numpy as np
import pytest

from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.clauses.extraction import extract_clauses

FINITE = "VerbForm=Fin"


def extract(sentence, terminator="."):
    """Return the clauses of tokens written as word/UPOS/head/relation/features."""
    rows = [[*token.split("/"), ""][:5] for token in sentence.split()]
    analysis = Column.from_strings(
        f"{upos}\t{features}\t{relation}\t{int(head) and int(head) - index}"
        for index, (_, upos, head, relation, features) in enumerate(rows, 1)
    )
    corpus = Corpus.from_words(
        np.array([0, len(rows)]),
        Column.from_strings(row[0] for row in rows),
        terminator=Column.from_strings([terminator]),
    )
    clauses, utterances = extract_clauses(corpus, analysis)
    assert utterances.tolist() == [0] * len(clauses)
    pairs = (zip(clauses.words_of(i), clauses.tags_of(i), strict=True) for i in range(len(clauses)))
    return [" ".join(f"{words}/{label}" for words, label in clause) for clause in pairs]


CASES = {
    "phrases": (
        f"the/DET/2/det cat/NOUN/3/nsubj eats/VERB/0/root/{FINITE} fish/NOUN/3/obj "
        "at/ADP/6/case noon/NOUN/3/obl:tmod ,/PUNCT/8/punct Tom/PROPN/3/vocative",
        ["the_cat/S eats/FM fish/O at_noon/X"],
    ),
    "copula": (
        f"he/PRON/4/nsubj is/AUX/4/cop/{FINITE} a/DET/4/det cook/NOUN/0/root",
        ["he/S is/FM a_cook/V"],
    ),
    "outermost auxiliary without features": (
        "we/PRON/4/nsubj will/AUX/4/aux have/AUX/4/aux left/VERB/0/root",
        ["we/S will/FM have_left/V"],
    ),
    "outermost auxiliary after the verb": (
        "neko/NOUN/2/NSUBJ tabe/VERB/0/root mashi/AUX/2/aux ta/AUX/2/aux",
        ["neko/S tabe_mashi/V ta/FM"],
    ),
    "particle beside a finite verb": (
        f"sen/PRON/3/nsubj onu/PRON/3/obj gördün/VERB/0/root/{FINITE} mü/AUX/3/aux:q",
        ["sen/S onu/O gördün_mü/FM"],
    ),
    "embedded clause": (
        f"I/PRON/2/nsubj go/VERB/0/root/{FINITE} if/SCONJ/5/mark you/PRON/5/nsubj "
        f"call/VERB/2/advcl/{FINITE} me/PRON/5/obj",
        ["I/S go/FM if_you_call_me/X", "you/S call/FE me/O"],
    ),
    "infinitive without features": (
        "I/PRON/2/nsubj came/VERB/0/root to/PART/4/mark see/VERB/2/advcl you/PRON/4/obj "
        "now/ADV/4/advmod",
        ["I/S came/FM to_see_you_now/X"],
    ),
    "expletive subject": (
        f"there/PRON/2/expl is/VERB/0/root/{FINITE} milk/NOUN/2/nsubj",
        ["there/S is/FM milk/X"],
    ),
    "reflexive and clitic": (
        "elle/PRON/4/nsubj se/PRON/4/expl:pv le/PRON/4/obj/Emph=No "
        f"rappelle/VERB/0/root/{FINITE} bien/ADV/4/advmod",
        ["elle/S se_le_rappelle/FM bien/X"],
    ),
    "participle as a tense": (
        "Jan/PROPN/2/nsubj četl/VERB/0/root/VerbForm=Part knihu/NOUN/2/obj",
        ["Jan/S četl/FM knihu/O"],
    ),
    "root infinitive": (
        "jetzt/ADV/3/advmod Ball/NOUN/3/obj holen/VERB/0/root/VerbForm=Inf",
        [],
    ),
    "two constituents": (f"it/PRON/2/nsubj rains/VERB/0/root/{FINITE}", []),
    "cycle": (
        f"if/SCONJ/3/mark a/NOUN/3/nsubj b/VERB/4/acl/{FINITE} c/NOUN/3/obj",
        ["a/S b/FE if_a_b_c/O"],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_clauses_are_extracted(name):
    sentence, expected = CASES[name]
    assert extract(sentence) == expected


@pytest.mark.parametrize("terminator", ["?", "+/?"])
def test_finite_verb_of_a_question_is_fq(terminator):
    sentence = "can/AUX/3/aux you/PRON/3/nsubj swim/VERB/0/root"
    assert extract(sentence, terminator) == ["can/FQ you/S swim/V"]
