"""The table of bracket scores, which `coverage`, `induce` and `report` share."""

from collections.abc import Mapping

from satzbau.analysis.brackets import BracketScores
from satzbau.core.textio import format_count, join_names
from satzbau.rendering import Field, Table


def build_bracket_table(by_grammar: Mapping[str, BracketScores]) -> Table:
    """Build a labelled and an unlabelled row for each grammar. All are scored on one corpus."""
    fields = [Field("grammar"), Field("brackets"), Field("parsed", ",d"), Field("precision", ".1%")]
    fields += [Field(h, ".1%", group) for group in ("all", "if parsed") for h in ("recall", "F1")]
    rows = [
        (name, kind, scores.parsed, s.precision, s.recall, s.f1, s.recall_parsed, s.f1_parsed)
        for name, scores in by_grammar.items()
        for kind, s in (("labelled", scores.labelled), ("unlabelled", scores.unlabelled))
    ]
    first = next(iter(by_grammar.values()))
    note = (
        f"On {format_count(first.trees, 'tree')} with {format_count(first.gold, 'bracket')}. "
        "Under “all”, the brackets of an utterance without a parse count as missed."
    )
    if trained := [name for name, s in by_grammar.items() if s.probabilities == "trained"]:
        note += f" The probabilities of {join_names(trained)} were trained on the strings alone."
    return Table("brackets", "The best parses against the corpus's trees", fields, rows, note)
