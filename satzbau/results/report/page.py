"""The result of `report`, and the rendering of its sections as one HTML document."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from satzbau.core.pcfg import Outcome
from satzbau.core.tagging import DEMO_NOTE
from satzbau.rendering import NOT_IN_JSON, Block, Result, Text
from satzbau.rendering.html import get_environment
from satzbau.results.posterior import PosteriorResult
from satzbau.results.report import comparison_sections, corpus_sections, grammar_sections
from satzbau.results.report.section import ReportContext
from satzbau.version import __version__


@dataclass(frozen=True, repr=False)
class ReportResult(Result):
    """`winner` is None unless `outcome` is `supported` or `prior`."""

    out: Path | None
    outcome: Outcome
    winner: str | None
    verdict: str
    caveats: list[str]
    signature: str
    notes: tuple[str, ...]
    html: str = field(metadata=NOT_IN_JSON)
    """The complete HTML document."""
    posterior: PosteriorResult = field(metadata=NOT_IN_JSON)

    def iter_blocks(self) -> Iterator[Block]:
        yield Text(self.verdict, "strong")
        if self.caveats:
            yield Text("\n".join(self.caveats))
        if self.out:
            yield Text(f"Wrote {self.out}")


def render_page(context: ReportContext) -> str:
    """Lay out the results in `context` as a self-contained HTML document."""
    sections = [
        corpus_sections.build_corpus_section(context),
        corpus_sections.build_coverage_section(context),
        comparison_sections.build_scores_section(context.posterior),
        comparison_sections.build_attribution_section(context.posterior),
        comparison_sections.build_curve_section(context),
        *comparison_sections.iter_development_sections(context),
        comparison_sections.build_bigspa_section(context),
        grammar_sections.build_trees_section(context),
        grammar_sections.build_repairs_section(context),
    ]
    if context.audit:
        sections.append(grammar_sections.build_audit_section(context, context.audit))
    template = get_environment().get_template("report.html")
    return template.render(
        posterior=context.posterior,
        descriptions=context.descriptions,
        demo_note=DEMO_NOTE,
        sections=sections,
        listings=context.rule_listings,
        focus_index=context.focus_index,
        version=__version__,
    )
