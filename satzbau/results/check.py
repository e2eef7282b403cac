"""The result of `check`."""

from collections.abc import Iterator
from dataclasses import dataclass

from satzbau.analysis.suite_runner import SuiteOutcome
from satzbau.core.grammars import Fault
from satzbau.core.textio import format_count
from satzbau.rendering import Block, Result, Text, Verbatim


@dataclass(frozen=True, repr=False)
class CheckResult(Result):
    """A grammar's faults and remarks, and the outcome of each item of its suite."""

    grammar: str
    rules: int
    faults: tuple[Fault, ...]
    remarks: tuple[Fault, ...]
    """Valid notation that may not mean what its author thinks. It does not fail the check."""
    suite: str | None
    passed: int
    failed: int
    gaps: int
    closed_gaps: int
    items: tuple[SuiteOutcome, ...]
    skipped: int = 0
    """The items `A > B` that cannot be decided without probabilities."""
    notes: tuple[str, ...] = ()

    @property
    def failures(self) -> tuple[SuiteOutcome, ...]:
        return tuple(item for item in self.items if item.status == "failed")

    @property
    def ok(self) -> bool:
        return not (self.faults or self.failed)

    def to_dict(self) -> dict[str, object]:
        return {"ok": self.ok, **super().to_dict()}

    def iter_blocks(self) -> Iterator[Block]:
        for faults, prefix in ((self.faults, ""), (self.remarks, "remark, ")):
            if lines := [f"{f.path}:{f.line}: {prefix}{f.kind}: {f.message}" for f in faults]:
                yield Text("\n".join(lines))
        for item in self.failures:
            yield Verbatim(_format_failure(item))
        if closed := [item for item in self.items if item.status == "closed gap"]:
            yield Verbatim("\n".join(map(_format_closed_gap, closed)))
        if any(item.inherited for item in self.failures):
            yield Text(
                "If an inherited item changes on purpose, copy it to the grammar's own suite, "
                "and add or remove its star there."
            )
        yield Text(self._format_summary(), "good" if self.ok else "bad")

    def _format_summary(self) -> str:
        findings = format_count(len(self.faults), "fault") if self.faults else "no faults"
        findings += f", {format_count(len(self.remarks), 'remark')}" if self.remarks else ""
        summary = f"{self.grammar}: {format_count(self.rules, 'plain rule')}, {findings}."
        if self.suite is None:
            return f"{summary} It has no test suite."
        counts = [format_count(len(self.items), "item"), f"{self.passed:,} passed"]
        counts += [f"{self.failed:,} failed"] if self.failed else []
        counts += [f"{self.skipped:,} skipped (they need --train)"] if self.skipped else []
        gaps = (self.gaps, "known gap"), (self.closed_gaps, "closed gap")
        counts += [format_count(count, noun) for count, noun in gaps if count]
        suites = ", ".join(dict.fromkeys(item.path for item in self.items))
        return f"{summary}\n{suites}: {', '.join(counts)}."


def _format_closed_gap(item: SuiteOutcome) -> str:
    advice = "Copy it to your suite without its mark." if item.inherited else "Remove its mark."
    return f"{item.path}:{item.line}: this gap is closed. {advice}\n    {item.text}"


def _format_failure(item: SuiteOutcome) -> str:
    lines = [f"{item.path}:{item.line}: {item.reason}", item.text]
    if not all(tag in item.text for tag in item.tags):
        lines.append(f"read as: {' '.join(item.tags)}")
    return "\n    ".join([*lines, *item.trees])
