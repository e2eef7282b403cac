"""The interface of an engine, which holds the parses of one shard. Only `Forest` calls it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

from satzbau.core.arrays import Floats, Ints, Mask

type OutsidePass = Callable[[Floats], Floats]
"""Maps string weights [string] to the weighted sum of expected rule counts [rule + 1]."""

type StringWeigher = Callable[[Ints, Floats], Floats | Ints]
"""Maps string indices and their log-probabilities to the factors for their expected counts."""

type Backpointer = tuple[float, int, Any, Any]
"""One expansion of a node: its Viterbi score, its rule and two child nodes (falsy for a leaf)."""


class TreeSearch(NamedTuple):
    """One string's forest: the root node, and a function from a node to its sorted backpointers."""

    root: Hashable
    get_backpointers: Callable[[Any], Sequence[Backpointer]]


class Engine(Protocol):
    """All strings of an engine have a parse. The last entry of a rule array is for `no_rule`."""

    cost_per_iteration: int
    """The cost of one EM iteration, in packed-forest edges or their equivalent."""

    def take(self, strings: Ints) -> Engine:
        """Return an engine for the ascending, non-empty indices `strings`, without parsing."""

    def find_used_rules(self) -> Mask:
        """Return a mask [rule + 1] of the rules that occur in a parse."""

    def compute_inside(self, log_weights: Floats) -> tuple[Floats, OutsidePass]:
        """Return the log inside weights [string] under `log_weights` [rule + 1]."""

    def compute_expectation(
        self, log_weights: Floats, weigh: StringWeigher
    ) -> tuple[Floats, Floats]:
        """Return the log inside weights [string] and the expected counts [rule + 1] in one pass."""

    def compute_maxima(self, scores: Floats) -> Floats:
        """Return the Viterbi scores [string]. Scores above `MAX_SCORE` may be clipped to it."""

    def count_parses(self) -> list[int]:
        """Count each string's parses. The count is valid only if the true count is finite."""

    def iter_searches(
        self, scores: Floats, strings: Ints, k: int
    ) -> Iterator[tuple[int, TreeSearch]]:
        """Yield each index in `strings` with a search of at least `k` backpointers per node."""
