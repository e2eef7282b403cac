"""The vectorised matcher for token patterns.

All utterances form one token stream, with a boundary position before, between and after them.
A required element can match a boundary but does not pass it, so no match spans two utterances.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, reduce

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets, concatenate_ranges, take_runs
from satzbau.core.corpora import Column
from satzbau.core.tagging.patterns import AllOf, Attribute, Element, Not, OneOf, Pattern, Predicate


class Matcher:
    """Match patterns against a token stream. All position arrays are sorted.

    Args:
        columns: One entry per stream position for each attribute that the patterns use. The
            caller may change the codes of `tag` in place between calls.
        boundaries: The boundary positions, including the first and the last position.
        get_possible_tags: Returns a mask of shape (word values, tag values), if first needed.
    """

    def __init__(
        self,
        columns: Mapping[Attribute, Column],
        boundaries: Ints,
        get_possible_tags: Callable[[], Mask] | None = None,
    ) -> None:
        self._columns, self._get_possible_tags = columns, get_possible_tags
        self._boundaries = {1: boundaries, -1: -boundaries[::-1]}
        self._is_token = np.ones(boundaries[-1] + 1, bool)
        self._is_token[boundaries] = False
        self._codes_by_value: dict[Attribute, dict[str, list[int]]] = {}
        self._tables: dict[OneOf, Mask] = {}

    def find_tokens(self, predicate: Predicate) -> Ints:
        """Return the positions of the tokens that satisfy `predicate`."""
        first = predicate.operands[0] if isinstance(predicate, AllOf) else predicate
        if isinstance(first, OneOf) and first.attribute == "word":
            order, offsets = self._word_index
            rows = take_runs(offsets, np.flatnonzero(self._get_table(first)))[1]
            positions = np.sort(order[rows])
        else:
            positions = np.flatnonzero(self.evaluate(first, slice(None)))
        return positions[self._is_token[positions] & self.evaluate(predicate, positions)]

    def evaluate(self, predicate: Predicate, positions: Ints | slice) -> Mask:
        """Return whether `predicate` is true at each of `positions`."""
        if isinstance(predicate, OneOf):
            attribute = "word" if predicate.attribute == "possible_tag" else predicate.attribute
            return self._get_table(predicate).take(self._columns[attribute].codes[positions])
        if isinstance(predicate, Not):
            return ~self.evaluate(predicate.operand, positions)
        masks = (self.evaluate(operand, positions) for operand in predicate.operands)
        return reduce(operator.and_ if isinstance(predicate, AllOf) else operator.or_, masks)

    def filter_by_context(self, pattern: Pattern, targets: Ints) -> Ints:
        """Return the positions in `targets` at which both contexts of `pattern` match."""
        for elements, direction in ((pattern.before, -1), (pattern.after, 1)):
            if elements and len(targets):
                targets = self.match(elements, targets + direction, direction)[0] - direction
        return targets

    def match(
        self, elements: Sequence[Element], starts: Ints, direction: int = 1
    ) -> tuple[Ints, Ints]:
        """Return the `starts` at which `elements` match, and the stop of each longest match.

        A forward pass collects the positions that are reachable after each element, and a backward
        pass keeps those that lead to a full match. Each pass visits a position once per element.

        Args:
            elements: The elements in the order of matching.
            starts: The positions at which to try the first element.
            direction: 1 to match rightwards, -1 to match leftwards.
        """
        # For leftward matching the positions are negated, so that they still increase.
        positions = starts if direction == 1 else -starts[::-1]
        steps: list[tuple[Ints, Ints, bool]] = []
        for element in elements:
            if not len(positions):
                return positions, positions
            if element.optional:
                last = self._find_run_stops(element, positions, direction)
                steps.append((positions, last, True))
                positions = _merge_ranges(positions, last)
            else:
                actual = positions if direction == 1 else -positions
                matched = np.flatnonzero(self.evaluate(element.predicate, actual))
                steps.append((positions, matched, False))
                positions = positions[matched] + self._is_token[actual[matched]]
        stops, indices = positions, np.arange(len(positions))
        for sources, links, optional in reversed(steps) if len(positions) else ():
            # `links` is each source's last successor if `optional`, else each successor's source.
            if optional:
                # `stops` never decreases, so the last live successor gives the longest match.
                successors = positions.searchsorted(links, "right") - 1
                indices = np.flatnonzero((successors >= 0) & (positions[successors] >= sources))
                stops = stops[successors[indices]]
            else:
                indices = links[indices]
            positions = sources[indices]
        return (positions, stops) if direction == 1 else (-positions[::-1], -stops[::-1])

    def _find_run_stops(self, element: Element, starts: Ints, direction: int) -> Ints:
        """Return, for each start, the position after the longest run that `element` can consume."""
        boundaries = self._boundaries[direction]
        limits = np.minimum(boundaries[boundaries.searchsorted(starts)], starts + element.max_count)
        window = _merge_ranges(starts, limits)
        mismatches = window[~self.evaluate(element.predicate, window * direction)]
        mismatches = np.append(mismatches, limits[-1])
        return np.minimum(limits, mismatches[mismatches.searchsorted(starts)])

    @cached_property
    def _word_index(self) -> tuple[Ints, Ints]:
        """An inverted index: the positions sorted by word code, and each code's offset in them."""
        words = self._columns["word"]
        counts = np.bincount(words.codes, minlength=len(words.values))
        # NumPy's stable sort is a radix sort for keys of up to 16 bits.
        order = words.codes.astype(np.min_scalar_type(len(counts))).argsort(stable=True)
        return order, compute_offsets(counts)

    def _get_table(self, predicate: OneOf) -> Mask:
        """Return the truth value of `predicate` for each code of its column."""
        if predicate not in self._tables:
            attribute, values, regex = predicate
            if attribute == "possible_tag" and self._get_possible_tags:
                table = self._get_possible_tags()[:, self._get_table(OneOf("tag", values))].any(1)
            else:
                vocabulary = self._columns[attribute].values
                table = np.zeros(len(vocabulary), bool)
                table[self._get_codes(attribute, values)] = True
                if regex:
                    table |= np.fromiter(map(regex.fullmatch, vocabulary), bool, len(table))
            self._tables[predicate] = np.asarray(table)
        return self._tables[predicate]

    def _get_codes(self, attribute: Attribute, values: frozenset[str]) -> list[int]:
        if attribute not in self._codes_by_value:
            index = self._codes_by_value[attribute] = defaultdict(list)
            for code, value in enumerate(self._columns[attribute].values):
                index[value].append(code)
        return [code for value in values for code in self._codes_by_value[attribute].get(value, ())]


def insert_boundaries(column: Column, offsets: Ints, value: str) -> Column:
    """Return a token column as a stream, with `value` at `offsets + arange(len(offsets))`."""
    return Column(np.insert(column.codes, offsets, len(column.values)), (*column.values, value))


def _merge_ranges(first: Ints, last: Ints) -> Ints:
    """Return the sorted union of the inclusive ranges; `first` and `last` must be sorted."""
    starts = np.maximum(first, np.append(first[0], last[:-1] + 1))
    return concatenate_ranges(starts, last + 1 - starts)
