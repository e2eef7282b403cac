"""The public names of `satzbau`, their signatures, and the attributes that the docs promise."""

import dataclasses
import inspect
from annotationlib import Format
from pathlib import Path

import pytest

import satzbau
from tests.interface.snapshots import EXPECTED_DIRECTORY, assert_sections_match

COMMAND_SNAPSHOTS = {path.stem: path for path in (EXPECTED_DIRECTORY / "commands").iterdir()}


def describe_signature(function):
    """Return one line per parameter: its position or `keyword`, its name and its default."""
    lines = []
    parameters = inspect.signature(function, annotation_format=Format.STRING).parameters
    for index, parameter in enumerate(parameters.values()):
        line = (
            f"{'keyword' if parameter.kind is parameter.KEYWORD_ONLY else index} {parameter.name}"
        )
        if parameter.default is not parameter.empty:
            line += "=<callable>" if callable(parameter.default) else f"={parameter.default!r}"
        lines.append(line)
    return lines


def test_public_names_match_snapshot():
    assert all(hasattr(satzbau, name) for name in satzbau.__all__)
    sections = {"__all__": sorted(satzbau.__all__)}
    for name in ("load_corpus", "load_grammar", "Preparation"):
        sections[name] = describe_signature(getattr(satzbau, name))
    assert_sections_match(EXPECTED_DIRECTORY / "python_api.txt", sections)


@pytest.mark.parametrize("name", sorted(COMMAND_SNAPSHOTS))
def test_command_signature_matches_snapshot(name):
    sections = {"python signature": describe_signature(getattr(satzbau, name))}
    assert_sections_match(COMMAND_SNAPSHOTS[name], sections)


def test_grammar_and_rule_attributes():
    grammar = satzbau.load_grammar("medial.cfg")
    assert isinstance(grammar, satzbau.Grammar)
    assert (grammar.name, grammar.start) == ("medial", "S")
    assert set(grammar.nonterminals) == {"S", "NP", "PP", "V"}
    assert "APPR" in grammar.terminals
    (rule,) = (rule for rule in grammar.rules if rule.lhs == "PP")
    assert [(item.name, item.terminal) for item in rule.rhs] == [("APPR", True), ("NP", False)]
    assert rule.probability is None
    assert (Path(rule.origin.path).name, rule.origin.line) == ("medial.cfg", 3)


def test_corpus_attributes():
    prepared = satzbau.load_corpus("utterances.txt", satzbau.Preparation(skip=["fragments"]))
    assert isinstance(prepared, satzbau.PreparedCorpus)
    assert (len(prepared), prepared.tagged(0)) == (3, "wir/PPER spielen/VVFIN")
    assert (prepared.funnel.read, prepared.funnel.kept) == (4, 3)
    assert sum(prepared.funnel.dropped.values()) == 1
    assert all(isinstance(note, str) for note in prepared.notes)
    corpus = prepared.corpus
    assert isinstance(corpus, satzbau.Corpus)
    assert list(corpus.words_of(0)) == ["wir", "spielen"]
    assert list(corpus.tags_of(0)) == ["PPER", "VVFIN"]
    assert (corpus.terminator[2], corpus.text[0], corpus.line[2]) == ("!", "wir spielen .", 3)
    assert Path(corpus.file[0]).name == "utterances.txt"


def test_preparation_selects_by_corpus_columns():
    preparation = satzbau.Preparation(roles="Mother", ages="1;10-2;6")
    assert dataclasses.is_dataclass(preparation)
    corpus = satzbau.load_corpus(preparation=preparation).corpus
    assert (corpus.speaker[0], corpus.role[0]) == ("MOT", "Mother")
    assert 22 <= corpus.age[0] < 31


def test_result_table_and_plot_methods():
    result = satzbau.posterior("medial.cfg", against="final.cfg", jobs=1)
    assert result.ok
    assert result.winner == result.to_dict()["winner"]
    assert 0 < result.grammars[0].strict.noise_share < 1
    assert all(isinstance(note, str) for note in result.notes)
    assert "medial" in str(result)
    assert "<table" in result._repr_html_()
    assert "medial" in result.tables["scores"].to_csv()
    assert r"\toprule" in result.tables["scores"].to_latex()
    result.plots["coverage"].save("coverage.svg")
    assert "<svg" in Path("coverage.svg").read_text(encoding="utf-8")


def test_trained_grammar_and_tree_methods():
    calls = []
    trained = satzbau.train("medial.cfg", iterations=2, progress=lambda *call: calls.append(call))
    assert {tuple(map(type, call)) for call in calls} == {(str, int, int)}
    assert all(0 <= rule.probability <= 1 for rule in trained.grammar.rules)
    sentence = satzbau.parse(trained.grammar, "Wir spielen.").sentences[0]
    assert str(sentence.tree) == "(S (NP (PPER Wir)) (V (VVFIN spielen)))"
    assert "<svg" in sentence.tree.to_svg()
    assert sentence.tree.to_latex().startswith(r"\begin{forest}")
    for value in (sentence, sentence.tree):
        assert hasattr(value, "_repr_html_") or hasattr(value, "_repr_svg_")


def test_report_attributes():
    result = satzbau.report("medial.cfg", "utterances.txt", against="final.cfg", jobs=1)
    assert result.verdict == result.to_dict()["verdict"]
    assert "<html" in result.html
    assert "scores" in result.posterior.tables


def test_check_attributes():
    result = satzbau.check("medial.cfg")
    assert result.ok and not result.faults
    assert [item.line for item in result.items if item.status == "gap"] == [3]


def test_audit_attributes():
    sample = satzbau.audit_sample("medial.cfg", out="sheet.csv", size=2, seed=1)
    satzbau.audit_judge(sample.out, ask=lambda prompt: "y")
    report = satzbau.audit_report(sample.out)
    assert report.unparsed.tags_possible.rate == 1
    assert report.estimate.strings == 0


def test_input_error_attributes():
    Path("invalid.cfg").write_text("S -> 'NN'\nS -> )\n", encoding="utf-8")
    with pytest.raises(satzbau.InputError) as raised:
        satzbau.load_grammar("invalid.cfg")
    error = raised.value
    assert (Path(error.path).name, error.line) == ("invalid.cfg", 2)
    assert error.cause in str(error)
    assert error.remedy in str(error)


def test_learner_receives_steps_and_counts():
    class CustomLearner(satzbau.Learner):
        name = "custom"

        def fit(self, counts):
            super().fit(counts)
            terminator, word, *_ = counts.utterances[0]
            vocabulary = counts.vocabulary
            assert vocabulary.spelling[terminator] in ".?!"
            assert vocabulary.spelling[vocabulary.unmarked[word]] == vocabulary.spelling[word]
            assert counts.tokens > len(counts.utterances)

        def choice(self, step):
            counts, bag, previous = self.counts, step.bag, step.previous()
            assert bag.shape[1] == step.length
            assert (step.past[:, -1:] == previous).all()
            for values in (
                counts.unigram(bag),
                counts.trigram(step.previous(2), previous, bag),
                counts.before(previous, bag),
                counts.paired(previous, bag),
            ):
                assert values.shape == bag.shape
            return counts.bigram(previous, bag)

    result = satzbau.bigspa(learners=["bigram", CustomLearner], jobs=1)
    assert {row["learner"] for row in result.to_dict()["results"]} == {"bigram", "custom"}
    assert "figure6" in result.plots
