"""The %mor and %gra tiers of both styles. All utterances are model-written."""

import pytest

from satzbau.core import corpora


@pytest.fixture
def read_tokens(read_file):
    """Return a function that lists (word, category, UPOS, features, relation, head offset)."""

    def read(language, words, mor, gra=""):
        text = (
            f"@Begin\n@Languages:\t{language}\n*MOT:\t{words}\n%mor:\t{mor}\n%gra:\t{gra}\n@End\n"
        )
        result = read_file("a.cha", text, with_analysis=True)
        corpus = result.corpus
        return [
            (corpus.words[i], corpus.tags[i], *result.analysis[i].split("\t"))
            for i in range(len(corpus.words))
        ]

    return read


@pytest.mark.parametrize(
    ("language", "item", "expected"),
    [
        (
            "tur",
            "verb|gel-Inf-Ind-Past-S2",
            "Mood=Ind|Number=Sing|Person=2|Tense=Past|VerbForm=Fin",
        ),
        ("heb", "verb|x-Inf-Imp-paal-P2", "Mood=Imp|Number=Plur|Person=2|VerbForm=Fin"),
        ("zho", "verb|看-Inf-S", ""),
        ("deu", "verb|sehen-Inf-S", "VerbForm=Inf"),
        ("rus", "verb|читать-Inf-Imp-S", "VerbForm=Inf"),
        ("por", "verb|ver-Inf-P1", "Number=Plur|Person=1|VerbForm=Inf"),
        ("zho", "pron|他-Int-S3", "Number=Sing|Person=3"),
        ("zho", "pron|什么-Int-S1", "PronType=Int"),
        ("eng", "pron|something-Int-S1", ""),
        ("deu", "pron|der-DemRel-Nom-S1", "Case=Nom|Number=Sing|PronType=Dem,Rel"),
        ("deu", "pron|sich-Prs-reflx-S3", "Number=Sing|Person=3|PronType=Prs|Reflex=Yes"),
        ("deu", "det|ein-Fem-Ind-Art-Sing", "Definite=Ind|Gender=Fem|Number=Sing|PronType=Art"),
        ("eng", "det|some-Def-Ind", "PronType=Ind"),
        ("deu", "noun|Ball-Masc-Dat", "Case=Dat|Gender=Masc|Number=Sing"),
        ("eng", "adj|red-S1", ""),
        ("deu", "adv|wohin", "PronType=Int"),
        ("nld", "adv|niet", "Polarity=Neg"),
        ("eng", "v|be&13S", "Number=Sing|Person=1,3|VerbForm=Fin"),
        ("eng", "un#part|tie-PERF", "VerbForm=Part"),
        ("eng", "n|+n|rain+n|coat-PL", "Number=Plur"),
    ],
)
def test_features_exclude_default_values(read_tokens, language, item, expected):
    assert read_tokens(language, "word .", f"{item} .")[0][3] == expected


@pytest.mark.parametrize(
    ("word", "item", "expected"),
    [
        ("she's", "pron|she~aux|be", "she/pron 's/aux"),
        ("don't", "mod|do~neg|not", "do/mod n't/neg"),
        ("cannot", "mod|can~neg|not", "can/mod not/neg"),
        ("c'est", "pron|ce$aux|être", "c'/pron est/aux"),
        ("prends-le", "verb|prendre~pron|lui", "prends/verb -le/pron"),
        ("gonna", "verb|go~part|to", "gonna/verb~part"),
        ("zum", "adp|zu~det|der", "zum/adp~det"),
    ],
)
def test_clitics_are_split_only_by_spelling(read_tokens, word, item, expected):
    tokens = read_tokens("eng", f"{word} .", f"{item} .")
    assert " ".join(f"{form}/{category}" for form, category, *_ in tokens) == expected


@pytest.mark.parametrize("separator", ["cm|begin", "beg|beg", "propn|‡", "noun|cm", "x|„"])
def test_separator_of_any_category_is_not_a_word(read_tokens, separator):
    tokens = read_tokens("zho", "妈妈 ‡ 哎呀 .", f"noun|妈妈 {separator} punct|哎呀 .")
    assert [token[:2] for token in tokens] == [("妈妈", "noun"), (",", "cm"), ("哎呀", "punct")]


def test_classic_relations_are_converted_and_skip_omitted_words(read_tokens):
    tokens = read_tokens(
        "eng",
        "teddy 0is wanting his hat .",
        "n|teddy 0aux|is part|want-PROG pro:poss:det|his n|hat .",
        "1|3|SUBJ 2|3|AUX 3|0|ROOT 4|5|DET 5|3|OBJ 6|3|PUNCT",
    )
    assert [(word, category, *rest[2:]) for word, category, *rest in tokens] == [
        ("teddy", "n", "nsubj", "1"),
        ("wanting", "part", "root", "0"),
        ("his", "pro:poss:det", "det", "1"),
        ("hat", "n", "obj", "-2"),
    ]


def test_unsplit_word_inherits_the_dependents_of_its_parts(read_tokens):
    tokens = read_tokens(
        "spa",
        "dámelo ya .",
        "verb|dar-Fin-Imp-S2~pron|yo-Prs-S1~pron|él-Prs-S3 adv|ya .",
        "1|0|ROOT 2|1|IOBJ 3|1|OBJ 4|3|ADVMOD-TMOD 5|1|PUNCT",
    )
    assert [token[4:] for token in tokens] == [("root", "0"), ("advmod:tmod", "-1")]


@pytest.mark.parametrize("gra", ["1|0|ROOT", "1|2|A 2|0|ROOT 3|2|B 4|2|C"])
def test_misaligned_gra_tier_gives_no_relations(read_tokens, gra):
    tokens = read_tokens("eng", "we run .", "pron|we verb|run .", gra)
    assert [token[4:] for token in tokens] == [("", "0"), ("", "0")]


@pytest.mark.parametrize("name", ["childes/english-anne", "childes-current/turkish-aksu"])
def test_real_tiers_are_aligned(shared, name):
    corpus = corpora.read_sources([shared / "data" / name], with_analysis=True).corpus
    assert corpus.tags.mask(bool).all()
