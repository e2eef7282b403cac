"""The result of `train`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from satzbau.analysis.written_rules import compute_written_probabilities, sum_by_written_rule
from satzbau.core import grammars
from satzbau.core.grammars import Grammar
from satzbau.core.textio import format_count
from satzbau.rendering import NOT_IN_JSON, Block, Field, Table, Text
from satzbau.results.coverage_summary import CoverageSummary

_MAX_SHOWN_RULES = 15


@dataclass(frozen=True, repr=False)
class TrainResult(CoverageSummary):
    """A trained grammar. `log_likelihood[i]` covers the parsed utterances after i iterations."""

    converged: bool
    log_likelihood: list[float]
    out: Path | None
    notes: tuple[str, ...]
    grammar: Grammar = field(metadata=NOT_IN_JSON)
    """The grammar with the trained probabilities."""
    expected_counts: list[float] = field(metadata=NOT_IN_JSON)
    """The expected count of each of `grammar.rules`."""

    def iter_blocks(self) -> Iterator[Block]:
        iterations = len(self.log_likelihood) - 1
        yield Text(self.format_coverage())
        grammar, instance_counts = self.grammar, np.array(self.expected_counts)
        uses = sum_by_written_rule(grammar, instance_counts).tolist()
        probabilities = compute_written_probabilities(grammar, instance_counts).tolist()
        ranking = np.argsort(np.negative(uses), kind="stable")[:_MAX_SHOWN_RULES].tolist()
        texts = (grammars.format_rule(grammar, grammar.written_rules[i]) for i in ranking)
        yield Table(
            "rules",
            "The most used rules",
            [Field("rule"), Field("probability", ".4f"), Field("expected uses", ",.1f")],
            [(text, probabilities[i], uses[i]) for text, i in zip(texts, ranking, strict=True)],
        )
        yield Text(
            f"Log-likelihood {self.log_likelihood[0]:,.2f} at the start and "
            f"{self.log_likelihood[-1]:,.2f} after {format_count(iterations, 'iteration')}; "
            f"{'converged' if self.converged else 'not converged'}."
            + (f" Wrote {self.out}" if self.out else ""),
            "strong",
        )
