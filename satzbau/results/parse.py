"""The result of `parse`, with its output formats."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from satzbau.core import InputError
from satzbau.rendering import NOT_IN_JSON, Block, Field, Table, Text
from satzbau.rendering.result import as_json
from satzbau.rendering.trees import ParseTree, render_svg
from satzbau.results.coverage_summary import CoverageSummary
from satzbau.results.parsed_sentences import Sentences


@dataclass(frozen=True, repr=False)
class ParseResult(CoverageSummary):
    """Parsed sentences. `probabilities` names their source: `trained`, `file` or `uniform`."""

    probabilities: str
    notes: tuple[str, ...]
    sentences: Sentences = field(metadata=NOT_IN_JSON)
    show: int = field(metadata=NOT_IN_JSON)

    def to_dict(self) -> dict[str, Any]:
        sentences = [sentence.to_dict() for sentence in self.sentences]
        for entry, sentence in zip(sentences, self.sentences[: self.show], strict=False):
            if sentence.diagnosis:
                entry["diagnosis"] = as_json(sentence.diagnosis)
        return super().to_dict() | {"sentences": sentences}

    def iter_blocks(self) -> Iterator[Block]:
        for sentence in self.sentences[: self.show]:
            yield from sentence.iter_blocks()
        if self.utterances > self.show:
            omitted = f"… and {self.utterances - self.show:,} more."
            yield Text(f"{omitted} Raise --show, or print all with --json or --format.", "quiet")
        if self.utterances > 1:
            yield Text(self.format_coverage(), "strong")
        if self.parsed and self.probabilities == "uniform":
            yield Text("The rules' probabilities are uniform; --train C fits them.", "quiet")

    @property
    def tables(self) -> dict[str, Table]:
        """The table `sentences`, with one row per utterance."""
        fields = [Field("file"), Field("line", "d"), Field("words"), Field("tags")]
        fields += [Field("parses", "d"), Field("log probability", ".3f"), Field("tree")]
        fields += [Field("speaker"), Field("age", ".1f")]
        rows = [
            (
                *(s.file, s.line, " ".join(s.words or ()), " ".join(s.tags)),
                *(s.parses, s.log_probability, str(s.tree or ""), s.speaker, s.age),
            )
            for s in self.sentences
        ]
        return {"sentences": Table("sentences", "", fields, rows)}

    def to_brackets(self) -> str:
        """Return one line per tree of each utterance, and `(())` for an utterance with no parse."""
        return "\n".join("\n".join(map(str, s.trees)) or "(())" for s in self.sentences)

    def to_svg(self) -> str:
        """Render the trees of the first `show` sentences as one SVG image, stacked vertically."""
        return render_svg(self._get_shown_trees())

    def to_latex(self) -> str:
        """Render the trees of the first `show` sentences for the LaTeX package `forest`."""
        trees = (tree.to_latex() for tree in self._get_shown_trees())
        return "\n".join([r"% \usepackage[linguistics]{forest}", "\n\n".join(trees)])

    def _get_shown_trees(self) -> list[ParseTree]:
        trees = [tree for sentence in self.sentences[: self.show] for tree in sentence.trees]
        if not trees:
            remedy = "Use --format text for a diagnosis."
            raise InputError("no parse, so no tree to draw", remedy, code="no-parse")
        return trees
