"""Deriving STTS tags from Universal Dependencies."""

import random

import pytest

import satzbau
from satzbau.core import InputError, corpora
from satzbau.core.tagging.german.stts import STTS, normalise_stts
from satzbau.core.tagging.german.ud import derive_stts_tags

# Each word is FORM UPOS FEATS HEAD DEPREL, and the tag that it should get.
SENTENCES = [
    """komm VERB Mood=Imp|VerbForm=Fin 0 root VVIMP; nicht PART Polarity=Neg 1 advmod PTKNEG;
    her ADV _ 1 compound:prt PTKVZ; ja INTJ Polarity=Pos 1 discourse PTKANT""",
    """das PRON PronType=Dem,Rel 4 nsubj PDS; ist AUX VerbForm=Fin 4 cop VAFIN;
    mein DET Poss=Yes|PronType=Prs 4 det:poss PPOSAT; Hund NOUN _ 0 root NN;
    mit ADP _ 6 case APPR; dem PRON PronType=Dem,Rel 8 obl PRELS;
    ich PRON PronType=Prs 8 nsubj PPER; spiele VERB Mood=Ind 4 acl VVFIN""",
    """wer PRON PronType=Int,Rel 6 nsubj PWS; kann AUX VerbForm=Fin 6 aux VMFIN;
    sich PRON PronType=Prs|Reflex=Yes 6 obj PRF; wo ADV PronType=Int 6 advmod PWAV;
    gut ADJ _ 6 advmod ADJD; waschen VERB VerbForm=Inf 0 root VVINF""",
    """weil SCONJ _ 8 mark KOUS; ein DET PronType=Art 6 det ART; roter ADJ _ 6 amod ADJA;
    und CCONJ _ 5 cc KON; lachender VERB VerbForm=Part 3 conj ADJA; Leo PROPN _ 8 nsubj NE;
    alles DET PronType=Tot 8 obj PIS; gesehen VERB VerbForm=Part 0 root VVPP;
    hat AUX VerbForm=Fin 8 aux VAFIN""",
    """om ADP _ 3 mark KOUI; te ADP _ 3 mark PTKZU; leren VERB VerbForm=Inf 0 root VVINF;
    te ADP _ 5 mark PTKZU; lezen VERB VerbForm=Inf 3 xcomp VVINF""",
    """att SCONJ _ 4 mark KOUS; hon PRON _ 4 nsubj PPER; har AUX VerbForm=Fin 4 aux VAFIN;
    lärt VERB VerbForm=Sup 0 root VVPP; att PART _ 6 mark PTKZU; gå VERB _ 4 xcomp VVINF""",
    """geldi VERB Person=3 0 root VVFIN; mi AUX PronType=Int 1 aux ADV;
    ev NOUN _ 1 obl NN; için ADP AdpType=Post 3 case APPO""",
    "wo PRON _ 3 nsubj PPER; hui AUX _ 3 aux VAFIN; qu VERB _ 0 root VVINF",
    "a VERB _ 2 conj VVFIN; cycle VERB _ 1 conj VVFIN",
]


def derive_tags(path, **options):
    source = corpora.read_sources([path], **options)
    column = derive_stts_tags(source.analysis, source.corpus.words)
    return column.get_slice(0, len(column))


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize("seed", range(3))
def test_tags_are_independent_of_word_order(write, sentence, seed):
    words = [word.split() for word in sentence.split(";")]
    order = random.Random(seed).sample(range(len(words)), len(words))
    lines = []
    for index, old in enumerate(order, 1):
        form, upos, features, head, relation, _ = words[old]
        head = order.index(int(head) - 1) + 1 if int(head) else 0
        lines.append(f"{index}\t{form}\t_\t{upos}\t_\t{features}\t{head}\t{relation}\t_\t_\n")
    assert derive_tags(write("a.conllu", "".join(lines))) == [words[old][5] for old in order]


@pytest.mark.parametrize(
    ("tiers", "expected"),
    [
        (
            "ja ‡ der [/] der ist im Zoo , der schläft .\n"
            "%mor:\tintj|ja beg|beg pron|der-DemRel aux|sein-Fin-Ind-S3 adp|in~det|der-Def-Art\n"
            "\tnoun|Zoo-Dat cm|cm pron|der-Dem,Rel verb|schlafen-Fin-Ind-Imp-S3 .\n"
            "%gra:\t1|7|DISCOURSE 2|7|PUNCT 3|7|NSUBJ 4|7|COP 5|7|CASE 6|7|DET 7|11|ROOT\n"
            "\t8|10|PUNCT 9|10|NSUBJ 10|7|ACL-RELCL 11|7|PUNCT",
            "ITJ $, PDS VAFIN APPRART NN $, PRELS VVFIN",
        ),
        (
            "it's xxx a ball .\n"
            "%mor:\tpron|it-Prs~aux|be-Fin-Ind-Pres-S3 det|a-Ind-Art noun|ball .",
            "PPER VAFIN XY ART NN",
        ),
        (
            "nimm deinen Ball !\n%mor:\tverb|nehmen-Fin-Imp-S2 det|dein-Prs noun|Ball !",
            "VVIMP PPOSAT NN",
        ),
    ],
)
def test_mor_tier_is_converted(write, tiers, expected):
    path = write("a.cha", f"*CHI:\tohne Analyse .\n*MOT:\t{tiers}\n")
    assert derive_tags(path, with_analysis=True) == ["", "", *expected.split()]


def test_plain_text_raises(write):
    with pytest.raises(InputError, check=lambda error: error.code == "missing-analysis"):
        satzbau.load_corpus(write("a.txt", "komm her"), satzbau.Preparation(tagger="ud"))


def test_agreement_with_german_gsd_xpos(shared):
    source = corpora.read_sources([shared / "data/ud/German-GSD.conllu"])
    size = len(source.corpus.words)
    expected = source.corpus.tags.map(normalise_stts).get_slice(0, size)
    pairs = zip(
        derive_stts_tags(source.analysis, source.corpus.words).get_slice(0, size),
        expected,
        strict=True,
    )
    agrees = [actual == tag for actual, tag in pairs if tag != "$,"]
    assert sum(agrees) / len(agrees) > 0.92


def test_treebanks_get_core_stts_tags(shared):
    for path in sorted((shared / "data/ud").glob("*.conllu")):
        source = corpora.read_sources([path])
        column = derive_stts_tags(source.analysis, source.corpus.words)
        assert set(column.values) <= set(STTS), path
        # Without morphological features, interrogatives and finite verbs cannot be identified.
        if any("PronType=Int" in analysis for analysis in source.analysis.values):
            assert {"VVFIN", "KOUS", "PPER", "PWS", "APPR"} <= set(column.values), path
            assert column.mask(lambda tag: tag.endswith("FIN")).sum() > len(source.corpus), path
