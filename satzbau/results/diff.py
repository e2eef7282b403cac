"""The result of `diff`, and the grammar changes that it shares with `watch`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from satzbau.analysis.evaluation import compute_change
from satzbau.analysis.grammar_diff import Example, GrammarMetrics
from satzbau.core.pcfg import Outcome
from satzbau.core.textio import format_count
from satzbau.rendering import NOT_IN_JSON, Block, Field, Result, Table, Text, Verbatim

_RULES_PER_EXAMPLE = 4


@dataclass(frozen=True, repr=False)
class GrammarChanges(Result):
    """`gained` and `lost` count utterances. `start` has both start symbols, if they differ."""

    rules_added: list[str]
    rules_removed: list[str]
    start: tuple[str, str] | None
    gained: int
    lost: int
    gained_distinct: int
    lost_distinct: int
    gained_examples: list[Example]
    lost_examples: list[Example]
    all_examples: dict[str, Sequence[Example]] = field(metadata=NOT_IN_JSON)

    def build_rules_block(self, limit: int) -> Block:
        """List the changed rules: at most `limit` removed and `limit` added ones."""
        lines = [f"- %start {self.start[0]}", f"+ %start {self.start[1]}"] if self.start else []
        for sign, rules in (("-", self.rules_removed), ("+", self.rules_added)):
            lines += [f"{sign} {rule}" for rule in rules[:limit]]
            if len(rules) > limit:
                lines.append(f"{sign} … and {format_count(len(rules) - limit, 'more rule')}")
        return Verbatim("\n".join(lines)) if lines else Text("The rules are the same.")

    def iter_example_tables(self) -> Iterator[Block]:
        for key, examples in (("gained", self.gained_examples), ("lost", self.lost_examples)):
            if examples:
                yield self.build_table(key, examples)

    def build_table(self, key: str, rows: Sequence[Example]) -> Table:
        """Tabulate the examples `rows` of `key`, which is `gained` or `lost`."""
        strings = format_count(len(self.all_examples[key]), "distinct string")
        title = f"{key.title()}: {format_count(getattr(self, key), 'utterance')}, {strings}"
        return Table(key, title, [Field("utterances", ",d"), Field("example")], rows)


@dataclass(frozen=True, repr=False)
class DiffResult(GrammarChanges):
    """`strict_change` and `subset_change` are differences of log-posteriors, new minus old."""

    utterances: int
    distinct: int
    old: GrammarMetrics
    new: GrammarMetrics
    strict_change: float
    subset_change: float | None
    outcome: Outcome
    winner: str | None
    """`old`, `new` or None, by the rules of `posterior`."""
    verdict: str
    notes: tuple[str, ...]
    show: int = field(metadata=NOT_IN_JSON)

    @property
    def tables(self) -> dict[str, Table]:
        """The tables, with all examples instead of the first `show`."""
        tables = {key: self.build_table(key, rows) for key, rows in self.all_examples.items()}
        return {"measures": _build_metrics_table(self.old, self.new), **tables}

    def iter_blocks(self) -> Iterator[Block]:
        yield Text(
            f"From {self.old.name} to {self.new.name}: {self.gained:,} gained and "
            f"{self.lost:,} lost, of {self.utterances:,} utterances.",
            "strong",
        )
        yield self.build_rules_block(_RULES_PER_EXAMPLE * self.show)
        yield from self.iter_example_tables()
        yield _build_metrics_table(self.old, self.new)
        yield Text(self.verdict, "strong")


_METRICS: list[tuple[str, str, Callable[[GrammarMetrics], float | None]]] = [
    ("plain rules", ",d", lambda metrics: metrics.rules),
    ("utterances parsed", ",d", lambda metrics: metrics.parsed),
    ("distinct strings parsed", ",d", lambda metrics: metrics.parsed_distinct),
    ("ambiguous utterances", ",d", lambda metrics: metrics.ambiguity.ambiguous),
    ("shuffles accepted", ".1%", lambda metrics: metrics.shuffles_accepted),
    ("moves accepted", ".1%", lambda metrics: metrics.moves_accepted),
    ("subset score", ",.1f", lambda metrics: metrics.subset.log_posterior),
    ("strict score", ",.1f", lambda metrics: metrics.strict.log_posterior),
]


def _build_metrics_table(old: GrammarMetrics, new: GrammarMetrics) -> Table:
    rows = []
    for label, spec, get_value in _METRICS:
        before, after = get_value(old), get_value(new)
        change = _attach_format(compute_change(before, after), f"+{spec}")
        rows.append((label, _attach_format(before, spec), _attach_format(after, spec), change))
    fields = [Field("measure"), *(Field(header, "g") for header in ("old", "new", "change"))]
    return Table("measures", "", fields, rows, "Scores are log-posteriors: higher is better.")


class _FormattedNumber(float):
    """A number that overrides its column's format, since each row has a different unit."""

    text: str

    def __format__(self, spec: str) -> str:
        return self.text


def _attach_format(value: float | None, spec: str) -> _FormattedNumber | None:
    if value is None:
        return None
    number = _FormattedNumber(value)
    number.text = format(value, spec)
    return number
