"""The Viterbi score of each symbol over each span, with backpointers computed on demand."""

import numpy as np

from satzbau.core.arrays import Floats, Ints, compute_offsets, find_run_starts
from satzbau.core.pcfg.dense.chart import Chart, Semiring
from satzbau.core.pcfg.dense.matrices import DenseGrammar
from satzbau.core.pcfg.engine import Backpointer
from satzbau.core.pcfg.equations import MAX_SCORE

type Node = tuple[int, int, int]
"""A symbol id, the column of its first token among the chart's spans of width 1, and a width."""


class _MaxPlusMatrix:
    """A sparse matrix whose product takes maxima of sums."""

    def __init__(self, row_count: int, rows: Ints, columns: Ints, scores: Floats) -> None:
        order = rows.argsort(kind="stable")
        self._starts = find_run_starts(rows[order])
        self._row_count, self._rows = row_count, rows[order][self._starts]
        self._columns, self._scores = columns[order], scores[order, None]

    def __matmul__(self, values: Floats) -> Floats:
        result = np.full((self._row_count, values.shape[1]), -np.inf)
        result[self._rows] = np.maximum.reduceat(values[self._columns] + self._scores, self._starts)
        return result


class ViterbiSemiring(Semiring):
    """Maxima of sums of `scores` [rule + 1], clipped at `MAX_SCORE`."""

    zero, one, times = -np.inf, 0.0, np.add

    def __init__(self, dense: DenseGrammar, scores: Floats) -> None:
        super().__init__(dense, scores)
        links = dense.links
        self.empty = dense.equations.compute_maxima(scores[dense.rule])
        link_scores = scores[dense.rule[links.binary_rule]] + self.empty[links.sibling]
        self._links = _MaxPlusMatrix(len(dense.linked), *dense.link_ends, link_scores)

    def build_matrix(
        self, shape: tuple[int, int], rows: Ints, columns: Ints, data: Floats
    ) -> _MaxPlusMatrix:
        return _MaxPlusMatrix(shape[0], rows, columns, data)

    def sum_splits(self, left: Floats, right: Floats) -> Floats:
        return (left + right).max(axis=0)

    def apply_links(self, direct: Floats) -> Floats:
        best = direct[self.dense.linked]
        while ((terms := np.minimum(self._links @ best, MAX_SCORE)) > best).any():
            np.maximum(best, terms, out=best)
        direct[self.dense.linked] = best
        return np.minimum(direct, MAX_SCORE, out=direct)


class ViterbiChart(Chart):
    """A chart of Viterbi scores that can be searched for the best derivations."""

    def __init__(self, semiring: ViterbiSemiring, tokens: Ints) -> None:
        super().__init__(semiring, tokens)
        empty = np.tile(self.values[0], self.length + 1)
        self._best = np.hstack([empty, *self.values[1:]])
        self._first_column = compute_offsets(np.arange(self.length + 1, 0, -1) * self.string_count)

    def get_backpointers(self, node: Node, limit: int) -> list[Backpointer]:
        """Return at least the `limit` best backpointers of `node`, in descending order of score."""
        symbol, start, width = node
        dense, scores, step = self.semiring.dense, self.semiring.weights, self.string_count
        rules = slice(*dense.first_rule[symbol : symbol + 2])
        left, right, split = dense.left[rules], dense.right[rules], np.arange(width + 1)
        columns = self._first_column[split] + start
        totals = scores[dense.rule[rules], None] + self._best[left[:, None], columns]
        totals += self._best[right[:, None], columns[::-1] + step * split]
        use_argmax = limit == 1 and totals.size > 1
        order = [totals.argmax()] if use_argmax else (-totals).argsort(None, "stable")[:limit]

        def make_node(symbol: int, start: int, width: int) -> Node | None:
            return (symbol, start, width) if symbol >= dense.leaf_count else None

        backpointers: list[Backpointer] = []
        for index, k in (divmod(int(flat), width + 1) for flat in order):
            left_node = make_node(left[index], start, k)
            right_node = make_node(right[index], start + step * k, width - k)
            rule = int(dense.rule[rules][index])
            backpointers.append((totals[index, k], rule, left_node, right_node))
        if (
            width == 1
            and (rule := dense.lexical_rules.get((self.tokens.item(start), symbol), -1)) >= 0
        ):
            backpointers.append((scores[rule], rule, None, None))
        return sorted((b for b in backpointers if b[0] > -np.inf), key=lambda b: -b[0])
