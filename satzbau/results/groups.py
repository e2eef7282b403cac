"""The table and the plot `groups` of `posterior`, `coverage` and `search`."""

from collections.abc import Iterator, Sequence

from satzbau.analysis.group_shares import CoverageGroup, GroupShare, SearchGroup
from satzbau.analysis.grouping import Group
from satzbau.core.textio import Cell, join_names
from satzbau.rendering import Block, Field, Plot, Result, Table
from satzbau.results.group_plot import Point, build_group_plot
lazy from satzbau.analysis.comparison.groups import PosteriorGroup
lazy from satzbau.core.pcfg import Margin

_INTERVAL_HEADING = "95% interval"


class GroupedResult(Result):
    """A result whose first table and only plot are its groups, if `by` was given."""

    def iter_group_blocks(self) -> Iterator[Block]:
        """Yield the table and the plot `groups`, or nothing without `by`."""
        raise NotImplementedError

    def get_group_tables(self) -> dict[str, Table]:
        return {block.key: block for block in self.iter_group_blocks() if isinstance(block, Table)}

    @property
    def plots(self) -> dict[str, Plot]:
        """The plots by key."""
        plots = {block.key: block for block in self.iter_group_blocks() if isinstance(block, Plot)}
        return plots or super().plots


def iter_coverage_blocks(groups: Sequence[CoverageGroup], name: str) -> Iterator[Block]:
    """Yield the table and the plot of the coverage of the grammar `name`."""
    counts = [[group.parsed] for group in groups]
    yield from _iter_share_blocks(groups, f"Coverage of {name}", ["parsed"], counts)


def iter_search_blocks(groups: Sequence[SearchGroup]) -> Iterator[Block]:
    """Yield the table and the plot of the share of matches."""
    headers = ["found"] if groups[0].parsed is None else ["found", "parsed"]
    counts = [[group.found, group.parsed][: len(headers)] for group in groups]
    yield from _iter_share_blocks(groups, "Matches", headers, counts)


def iter_posterior_blocks(groups: Sequence[PosteriorGroup], name: str) -> Iterator[Block]:
    """Yield the table of verdicts, and the plot of the lead of the grammar `name`."""
    fields = [Field("best"), Field("parsed", ".1%"), Field("lead", "+z,.0f")]
    fields += [Field(header, "+z,.0f", _INTERVAL_HEADING) for header in ("from", "to")]
    rows: list[list[Cell]] = []
    for group in groups:
        best, *rivals = group.grammars
        lead = (rivals and rivals[0].margin) or group.over_noise
        cells: list[Cell] = [best.name, best.parsed / group.utterances, *lead]
        # If no grammar beats noise, the ranking shows only the sizes of the grammars.
        rows.append([*([None] * len(cells) if group.outcome == "noise" else cells), group.outcome])
    rival = "the next best grammar" if len(groups[0].grammars) > 1 else "noise"
    note = f"The lead in the strict score over {rival}. Only supported and prior name a winner: "
    note += "in a small group, the smallest grammar often leads by its prior alone."
    yield _build_table(groups, "The verdict", [*fields, Field("outcome")], rows, note)

    points = []
    for group in groups:
        value, low, high = (part / group.words for part in _get_likelihood_lead(group, name))
        other_winner = group.winner if group.winner != name else None
        is_supported = group.outcome == "supported" and group.winner == name
        points.append(Point(group, value, low, high, is_supported, other_winner or ""))
    title = (
        f"Lead of {name} over {rival}, {_describe_keys(groups)}\nFilled markers: it is supported"
    )
    yield build_group_plot(title, "log-likelihood per word", points, is_share=False)


def build_group_scores_table(groups: Sequence[PosteriorGroup]) -> Table:
    """Build the table with one row for each group and grammar."""
    fields = [*_get_key_fields(groups), Field("grammar"), Field("parsed", ",d")]
    fields += [Field("posterior", ",.0f"), Field("behind by", ",.0f")]
    fields += [Field(header, "z,.0f", _INTERVAL_HEADING) for header in ("from", "to")]
    rows: list[list[Cell]] = []
    for group in groups:
        for score in group.grammars:
            margin: Sequence[Cell] = score.margin or [None] * 3
            cells = score.name, score.parsed, score.strict.log_posterior
            rows.append([*group.keys.values(), *cells, *margin])
    table = Table("group-scores", f"Strict scores {_describe_keys(groups)}", fields, rows)
    return _add_bounds(table, [group for group in groups for _ in group.grammars])


def _add_bounds(table: Table, groups: Sequence[Group]) -> Table:
    """Add a plain table that ends in the numeric bounds of each row's band or block, if any."""
    if all(group.start is None for group in groups):
        return table
    rows = [(*row, g.start, g.stop) for row, g in zip(table.rows, groups, strict=True)]
    return table.with_plain([*table.fields, Field("start", "d"), Field("stop", "d")], rows)


def _get_likelihood_lead(group: PosteriorGroup, name: str) -> Margin:
    """Return the lead of the grammar `name` over the highest-scoring other one, or over noise."""
    best, *rivals = group.grammars
    if best.name == name:
        return (rivals and rivals[0].likelihood_margin) or group.over_noise
    margin, low, high = next(filter(None, (s.likelihood_margin for s in rivals if s.name == name)))
    return Margin(-margin, -high, -low)


def _iter_share_blocks(
    groups: Sequence[GroupShare], title: str, headers: list[str], counts: Sequence[Sequence[Cell]]
) -> Iterator[Block]:
    """Yield the blocks of a share, which is that of the first of the columns `headers`."""
    fields = [Field(headers[0], ",d"), Field("share", ".1%")]
    fields += [Field(header, ".1%", _INTERVAL_HEADING) for header in ("from", "to")]
    fields += [Field(header, ",d") for header in headers[1:]]
    rows = [
        (first, group.share, group.low, group.high, *others)
        for group, (first, *others) in zip(groups, counts, strict=True)
    ]
    yield _build_table(groups, title, fields, rows)
    points = [Point(g, g.share, g.low or 0, g.high or 0) for g in groups if g.share is not None]
    title = f"{title} {_describe_keys(groups)}"
    yield build_group_plot(title, f"utterances {headers[0]}", points, is_share=True)


def _build_table(
    groups: Sequence[Group],
    title: str,
    fields: list[Field],
    rows: Sequence[Sequence[Cell]],
    note: str = "",
) -> Table:
    """Put the keys and the size of each group before its entry of `rows`."""
    keys = _get_key_fields(groups)
    sizes = [Field("utterances", ",d")]
    if any(group.transcripts for group in groups):
        sizes.append(Field("transcripts", "d"))
        note += (
            " The intervals allow for variation between a group's transcripts, so they are wide "
            "with two or three. With one, they allow only for variation between utterances."
        )
    cells = [
        (
            *g.keys.values(),
            *(g.utterances, g.transcripts or min(g.utterances, 1))[: len(sizes)],
            *row,
        )
        for g, row in zip(groups, rows, strict=True)
    ]
    title = f"{title} {_describe_keys(groups)}"
    return _add_bounds(
        Table("groups", title, [*keys, *sizes, *fields], cells, note.strip()), groups
    )


def _get_key_fields(groups: Sequence[Group]) -> list[Field]:
    return [Field("block" if name == "utterances" else name) for name in groups[0].keys]


def _describe_keys(groups: Sequence[Group]) -> str:
    return f"by {join_names(list(groups[0].keys))}"
