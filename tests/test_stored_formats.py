"""Files written by every release load completely. The files in `stored/` never change."""

from pathlib import Path

import satzbau

STORED_DIRECTORY = Path(__file__).with_name("stored")


def test_prepared_corpus_version_1_loads():
    prepared = satzbau.load_corpus(
        STORED_DIRECTORY / "corpus-1.conllu", satzbau.Preparation(keep_commas=True)
    )
    assert prepared.tagged(0) == "ich/PPER glaube/VVFIN ,/$, der/ART Löwe/NN schläft/VVFIN"
    corpus = prepared.corpus
    columns = (corpus.speaker, corpus.role, corpus.language, corpus.terminator, corpus.file)
    assert [column[1] for column in columns] == ["MOT", "Mother", "deu", "!", "zoo.cha"]
    assert (corpus.line.tolist(), corpus.age.tolist()) == ([7, 8], [27, 27])
    assert corpus.text[0] == "ich glaub(e) , der Löwe schläft ."


def test_trained_grammar_version_1_loads():
    grammar = satzbau.load_grammar(STORED_DIRECTORY / "grammar-1.pcfg")
    assert [rule.probability for rule in grammar.rules] == [1, 0, 1, 0]
    assert grammar.declared_terminals == {"ADJA", "ART", "NN", "PPER", "VVFIN"}
    (sentence,) = satzbau.parse(grammar, "PPER VVFIN ART ADJA NN").sentences
    assert (str(sentence.tree), sentence.log_probability) == ("(S PPER VVFIN ART ADJA NN)", 0)


def test_audit_sheet_version_1_loads():
    report = satzbau.audit_report(STORED_DIRECTORY / "sheet-1.csv")
    assert (report.rows, report.unanswered, report.population.grammar) == (2, 0, "zoo")
    assert (report.parsed.tagged_correctly.rate, report.unparsed.tagged_correctly.rate) == (1, 0)


def test_prepared_corpus_version_2_loads():
    prepared = satzbau.load_corpus(
        STORED_DIRECTORY / "corpus-2.conllu", satzbau.Preparation(keep_commas=True)
    )
    assert prepared.tagged(0) == "ich/PPER glaube/VVFIN ,/$, der/ART Löwe/NN schläft/VVFIN"
    assert (prepared.corpus.line.tolist(), prepared.corpus.age.tolist()) == ([7, 10], [27, 27])
    provenance = prepared.provenance
    assert (provenance.tagger, provenance.settings) == ("hanta", {"skip": "fillers"})
    assert (prepared.funnel.read, prepared.funnel.dropped) == (4, {"role": 1, "fragments": 1})
    assert (provenance.is_edited, provenance.properties["tagset"]) == (False, "stts")


def test_audit_workbook_version_1_loads():
    report = satzbau.audit_report(STORED_DIRECTORY / "sheet-1.xlsx")
    assert (report.rows, report.unanswered, report.population.corpus) == (2, 0, "zoo.cha")
    assert (report.parsed.tags_possible.rate, report.unparsed.tags_possible.rate) == (1, 0)
