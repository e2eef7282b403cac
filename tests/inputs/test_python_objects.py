"""Lists, frames and NLTK objects as inputs, and the conversions back. Texts are model-written."""

import pickle
import subprocess
import sys
from pathlib import Path

import nltk
import numpy as np
import pandas as pd
import pytest

import satzbau
from satzbau import InputError, Preparation, load_corpus

SENTENCES = ["Der Hund bellt.", "Wo ist der Ball?", "Du hast den Ball gefunden."]
TAGS = [
    ["ART", "NN", "VVFIN"],
    ["PWAV", "VAFIN", "ART", "NN"],
    ["PPER", "VAFIN", "ART", "NN", "VVPP"],
]
WORDS = [sentence[:-1].split() for sentence in SENTENCES]
PAIRS = [list(zip(*row, strict=True)) for row in zip(WORDS, TAGS, strict=True)]
TREES = [nltk.Tree("S", [nltk.Tree(tag, [word]) for word, tag in pairs]) for pairs in PAIRS]
FORMS = {
    "sentences": SENTENCES,
    "tuple": tuple(SENTENCES),
    "array": np.array(SENTENCES),
    "tokens": WORDS,
    "tags": TAGS,
    "tag strings": [" ".join(tags) for tags in TAGS],
    "pairs": PAIRS,
    "word/TAG": [" ".join(map("/".join, pairs)) for pairs in PAIRS],
    "trees": TREES,
    "brackets": list(map(str, TREES)),
    "series": pd.Series(SENTENCES, index=[9, 4, 7]),
    "series of pairs": pd.Series(PAIRS),
    "frame": pd.DataFrame({"Sentence": SENTENCES, "age": [24.0, None, 30.5]}),
    "frame of tokens": pd.DataFrame({"text": WORDS}),
}
PCFG = "S -> 'a' 'b' 'c' [0.3] | 'a' [0.7]"
CLAUSES = (
    "1\twe\t_\tPRON\t_\t_\t2\tnsubj\t_\t_\n2\t{0}\t_\tVERB\t_\tVerbForm=Fin\t0\troot\t_\t_\n"
    "3\tthis\t_\tPRON\t_\t_\t2\tobj\t_\t_\n4\tthey\t_\tPRON\t_\t_\t5\tnsubj\t_\t_\n"
    "5\tlike\t_\tVERB\t_\tVerbForm=Fin\t2\tadvcl\t_\t_\n6\tit\t_\tPRON\t_\t_\t5\tobj\t_\t_\n"
    "7\tif\t_\tSCONJ\t_\t_\t5\tmark\t_\t_\n\n"
)


def list_locations(corpus):
    return [(utterance.file, utterance.line) for utterance in corpus]


def get_error_code(function, *arguments, **options):
    with pytest.raises(InputError) as caught:
        function(*arguments, **options)
    return caught.value.code


@pytest.fixture(scope="module")
def sample():
    return load_corpus()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_tags_and_lines(form):
    corpus = load_corpus(FORMS[form])
    assert [utterance.tags for utterance in corpus] == TAGS
    assert [utterance.line for utterance in corpus] == [1, 2, 3]


@pytest.mark.parametrize("form", ["sentences", "pairs", "trees", "series", "frame"])
def test_commands_accept_corpus_objects(form, tmp_path):
    corpus = FORMS[form]
    assert satzbau.coverage("sov_v2", corpus).parsed == 3
    assert satzbau.prepare(corpus, tmp_path / "out.conllu").kept == 3
    assert [utterance.tags for utterance in load_corpus(tmp_path / "out.conllu")] == TAGS
    satzbau.train("sov_v2", corpus, iterations=1, out=tmp_path / "out.pcfg")
    assert satzbau.load_grammar(tmp_path / "out.pcfg").has_probabilities


@pytest.mark.parametrize("form", ["sentences", "tokens", "tags", "pairs", "trees", "series"])
def test_parse_accepts_lists_as_text(form):
    assert [s.tags for s in satzbau.parse("sov_v2", FORMS[form]).sentences] == TAGS


def test_item_is_one_utterance_and_missing_values_keep_line_numbers():
    series = pd.Series(["Komm her. Das ist\nein Ball.", None, "", "Der Hund bellt."])
    assert [utterance.line for utterance in load_corpus(series)] == [1, 4]
    assert len(load_corpus([[("Hund", "NN")], [("Ball", "NN")]])) == 2
    assert load_corpus([[("und/oder", "KON"), ("New York", "NE")]])[0].words == [
        "und/oder",
        "New_York",
    ]


def test_frame_equals_its_csv_file(tmp_path):
    frame = pd.DataFrame({"gloss": SENTENCES, "speaker_code": ["MOT", "CHI", "FAT"], "age": 27.5})
    frame.to_csv(tmp_path / "table.csv", index=False)
    columns = ["words", "tags", "role", "age"]
    expected = load_corpus(tmp_path / "table.csv").to_pandas()[columns]
    assert list(expected.role) == ["Mother", "Father"]
    assert load_corpus(frame.set_index("speaker_code")).to_pandas()[columns].equals(expected)


@pytest.mark.parametrize(
    "paths",
    [
        "Der Hund bellt.",
        ["Leo", "Rigol"],
        ["Leo data.zip"],
        ["my data/Leo", "my data/Rigol"],
        ["C:\\my data\\Leo"],
        ["Leo corpsu"],
        ["Leo corpus", "Rigol data", "other data"],
        [Path("Leo data"), "Der Hund bellt."],
        ["Leo.cha", *SENTENCES, *SENTENCES],
    ],
)
def test_mistyped_path_is_an_error(paths, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Leo corpus").mkdir()
    Path("Leo corpus/a.txt").write_text("Der Hund bellt.\n")
    assert get_error_code(load_corpus, paths) == "file-not-found"


@pytest.mark.parametrize(
    ("corpus", "code"),
    [
        ([], "invalid-argument"),
        (5, "invalid-argument"),
        ([1, 2], "invalid-argument"),
        ({"text": SENTENCES}, "invalid-argument"),
        ([TREES[0], SENTENCES[0]], "invalid-argument"),
        ([PAIRS[0], SENTENCES[0]], "invalid-argument"),
        ([SENTENCES[0], PAIRS[0]], "invalid-argument"),
        ([[], None], "empty-corpus"),
        (pd.DataFrame({"x": SENTENCES}), "missing-column"),
        (pd.DataFrame({"text": []}), "empty-corpus"),
    ],
)
def test_invalid_corpus_object_is_an_input_error(corpus, code):
    assert get_error_code(load_corpus, corpus) == code


def test_corpus_from_memory_is_reloaded_after_pickling():
    corpus = pickle.loads(pickle.dumps(load_corpus(SENTENCES)[1:]))
    reloaded = load_corpus(corpus, Preparation(tagset="words"))
    assert [len(utterance.tags) for utterance in reloaded] == [4, 5]


def test_slices_masks_and_lists_select_the_same_utterances(sample):
    frame = sample.to_pandas()
    mask = frame.tags.map(len) > 5
    expected = [utterance for utterance in sample if len(utterance.tags) > 5]
    sorted_mask = frame.sort_values("text").tags.map(len) > 5
    for key in (mask, mask.astype("boolean"), sorted_mask, list(mask), frame[mask].index):
        assert list(sample[key]) == expected
    assert list(load_corpus(expected)) == expected
    assert list(sample[10:20][::2]) == list(sample)[10:20:2]
    assert sample[-1] == list(sample)[-1]
    assert sample[mask].funnel.kept == sample[mask].strings.counts.sum() == len(expected)
    assert get_error_code(sample.__getitem__, mask[1:]) == "invalid-argument"
    assert get_error_code(sample.__getitem__, "age") == "invalid-argument"
    assert get_error_code(satzbau.coverage, "sov_v2", sample[:0]) == "empty-corpus"


def test_selection_survives_reloading_and_prepare(sample, tmp_path):
    part = sample[100:200][[7, 3, 3, 50]]
    for preparation in (Preparation(tagset="words"), Preparation(keep_commas=True)):
        reloaded = load_corpus(part, preparation)
        assert list_locations(reloaded) == list_locations(part)
        assert reloaded.funnel.kept == 4
    assert satzbau.coverage(nltk.CFG.fromstring("S -> 'der' 'Hund'"), part).utterances == 4
    satzbau.prepare(sample[5:9], tmp_path / "part.conllu", dropped=tmp_path / "dropped.csv")
    assert [u.tags for u in load_corpus(tmp_path / "part.conllu")] == [u.tags for u in sample[5:9]]


def test_selection_of_repeated_lines_keeps_their_count(tmp_path):
    (tmp_path / "counts.txt").write_text("5 der Hund bellt\n2 wo ist der Ball\n")
    part = load_corpus(tmp_path / "counts.txt", Preparation(layout="counted"))[3:6]
    reloaded = load_corpus(part, Preparation(layout="counted", tagset="words"))
    assert [utterance.line for utterance in reloaded] == [1, 1, 2]


def test_selection_survives_a_change_of_level(tmp_path):
    path = tmp_path / "en.conllu"
    path.write_text("".join(map(CLAUSES.format, ["sing", "dance", "read"])))
    clauses = load_corpus(load_corpus(path)[1:2], Preparation(level="clauses"))
    assert [clause.line for clause in clauses] == [load_corpus(path)[1].line] * 2
    for part in (clauses, clauses[1:]):
        assert [u.words[1] for u in load_corpus(part, Preparation(level="tags"))] == ["dance"]


def test_min_count_is_not_applied_twice_to_a_selection():
    part = load_corpus(preparation=Preparation(min_count=2))[:5]
    assert len(load_corpus(part, Preparation(min_count=2, keep_commas=True))) == 5


def test_nltk_grammars_keep_rules_and_probabilities():
    grammar = nltk.PCFG.fromstring(PCFG)
    sentence = satzbau.parse(grammar, "a b c").sentences[0]
    assert np.exp(sentence.log_probability) == pytest.approx(0.3)
    assert sentence.tree.to_nltk() == nltk.Tree("S", ["a", "b", "c"])
    assert satzbau.Grammar.from_string(PCFG).to_nltk().productions() == grammar.productions()
    assert satzbau.check(grammar).ok


def test_nltk_grammar_may_have_any_symbol_names():
    tree = nltk.Tree.fromstring("(S (NP-SBJ (PRP$ it's\") (NN dog)) (, ,) (VP|<V> barks))")
    grammar = nltk.induce_pcfg(nltk.Nonterminal("S"), tree.productions())
    assert set(satzbau.load_grammar(grammar).to_nltk().productions()) == set(grammar.productions())


def test_feature_grammar_accepts_the_same_strings_as_in_nltk():
    grammar = nltk.grammar.FeatureGrammar.fromstring("""
        % start S
        S -> NP[AGR=?a] V[AGR=?a, -AUX] | 'who' S/NP
        S/?x -> NP[AGR=?a] V[AGR=?a] NP/?x
        NP/NP ->
        NP[AGR=[NUM=sg, PER=3]] -> 'it'
        NP[AGR=[NUM=pl]] -> 'they'
        V[AGR=[NUM=sg, PER=3]] -> 'sees'
        V[AGR=[NUM=pl], -AUX] -> 'see'
        V[AGR=[NUM=pl], +AUX] -> 'do'
    """)
    texts = ["it sees", "it see", "they see", "they do", "who it sees", "who they sees"]
    parser = nltk.FeatureChartParser(grammar)
    expected = [any(parser.parse(text.split())) for text in texts]
    assert expected == [True, False, True, False, True, False]
    assert [bool(s.parses) for s in satzbau.parse(grammar, texts).sentences] == expected


def test_nltk_parses_with_an_exported_grammar():
    parser = nltk.ChartParser(satzbau.load_grammar("sov_v2").to_nltk())
    sentence = satzbau.parse("sov_v2", [PAIRS[0]]).sentences[0]
    assert len(list(parser.parse(TAGS[0]))) == sentence.parses
    assert sentence.tree.to_nltk().pos() == PAIRS[0]


def test_comparison_names_nltk_grammars_apart():
    grammars = [nltk.CFG.fromstring(f"S -> {rhs}") for rhs in ("'NN' 'VVFIN'", "'VVFIN' 'NN'")]
    result = satzbau.posterior(grammars[0], [["NN", "VVFIN"]] * 20, against=grammars[1])
    assert [score.name for score in result.grammars] == ["nltk", "nltk′"]
    assert len(result.tables["scores"].to_pandas()) == len(result.tables["scores"].rows)


def test_libraries_are_not_imported_until_used():
    script = (
        "import inspect, sys, satzbau\n"
        "corpus = satzbau.load_corpus([['NN', 'VVFIN'], ['PPER', 'VVFIN']])[:1]\n"
        "satzbau.coverage(satzbau.Grammar.from_string(\"S -> 'NN' 'VVFIN'\"), corpus).tables\n"
        "inspect.signature(satzbau.load_corpus), inspect.signature(corpus.to_pandas)\n"
        "assert not {'nltk', 'pandas'} & sys.modules.keys()\n"
        "sys.modules['pandas'] = None\n"
        "try: corpus.to_pandas()\n"
        "except satzbau.InputError as error: print(error.code)\n"
    )
    root = Path(satzbau.__file__).parents[1]
    output = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True)
    assert output == "missing-dependency\n"


@pytest.mark.parametrize("gold", [PAIRS, TREES])
def test_score_tagger_accepts_tagged_sentences(gold):
    result = satzbau.score_tagger(gold)
    assert (result.sentences, result.words, result.errors) == (3, 12, 0)


def test_bigspa_distinguishes_one_corpus_from_several(sample):
    def list_sizes(corpus):
        return [c.utterances for c in satzbau.bigspa(corpus, learners="bigram", jobs=1).corpora]

    assert list_sizes(SENTENCES * 10) == [30]
    assert list_sizes(sample[:40]) == [40]
    assert list_sizes([pd.Series(SENTENCES * 10), pd.Series(SENTENCES * 20)]) == [30, 60]
    assert get_error_code(satzbau.bigspa, [SENTENCES, SENTENCES]) == "invalid-argument"


def test_conllup_file_is_found_in_a_directory(tmp_path):
    header = "# global.columns = ID FORM XPOS\n"
    (tmp_path / "a.conllup").write_text(f"{header}1\tDer\tART\n2\tHund\tNN\n3\tbellt\tVVFIN\n")
    assert [utterance.tags for utterance in load_corpus(tmp_path)] == TAGS[:1]


def test_without_is_validated_before_the_corpus_is_read():
    code = get_error_code(satzbau.posterior, "sov_v2", "missing.cha", without="S -> NOTHING")
    assert code == "unknown-rule"
