"""The base class of results that report a grammar's coverage of a corpus."""

from dataclasses import dataclass

from satzbau.rendering import Result


@dataclass(frozen=True, repr=False)
class CoverageSummary(Result):
    """The grammar's name, followed by the fields of `CoverageCounts`."""

    name: str
    utterances: int
    parsed: int
    distinct: int
    parsed_distinct: int

    def format_coverage(self) -> str:
        return (
            f"{self.name} parses {self.parsed:,} of {self.utterances:,} utterances "
            f"({self.parsed / self.utterances:.1%}) and {self.parsed_distinct:,} of "
            f"{self.distinct:,} distinct strings ({self.parsed_distinct / self.distinct:.1%})."
        )
