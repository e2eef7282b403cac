"""Collection of the distinct plain rules of a grammar's alternatives, with their weights."""

import math
from collections import defaultdict
from dataclasses import replace

from satzbau.core.grammars.grammar import Fault, Grammar, Origin, Rule, split_terminals
from satzbau.core.grammars.lint import find_lint_warnings
from satzbau.core.grammars.shorthand import Expander, HelperNames, Rhs, format_items
from satzbau.core.grammars.symbol_table import SymbolTable
from satzbau.core.grammars.syntax import Alternative, Item, Quantified, Source
from satzbau.core.grammars.transforms import normalise_weights
from satzbau.core.grammars.writing import get_display_name
lazy from satzbau.core.grammars.rule_patterns import match_pattern

_SUM_TOLERANCE = 0.01
"""Maximum deviation from 1 of the summed probabilities of one lhs, as in NLTK."""
_MAX_WEIGHT = 1e300
_OR_TRAIN = "or remove all probabilities and estimate them with `train`."


class RuleCollector:
    """Collects distinct plain rules, and the faults that only the source text shows."""

    def __init__(self, symbols: SymbolTable, is_probabilistic: bool) -> None:
        self.rules: dict[tuple[str, Rhs], Rule] = {}
        self.history: dict[tuple[str, Rhs], Rule] = {}
        """The rules that existed before any `%remove`, in source order, removed or not."""
        self.remarks: list[Fault] = []
        self.alternatives: list[list[tuple[str, Rhs]]] = []
        """For each alternative, the keys of its rules."""
        self._erased_origins: set[Origin] = set()
        self.expander = Expander(symbols, HelperNames(symbols.helper_names))
        self._symbols, self._is_probabilistic = symbols, is_probabilistic
        self._shorthand_origins: dict[tuple[str, object], Origin] = {}
        self._first_alternatives: dict[str, tuple[Source, Alternative]] = {}
        self._without_probability: dict[str, tuple[Source, Alternative]] = {}

    def add(self, source: Source, alternative: Alternative) -> None:
        """Add the plain rules of one alternative."""
        lhs, is_terminal = self._symbols[alternative.lhs]
        if is_terminal:
            cause = f"{lhs} is declared a terminal, so it cannot be a left side"
            remedy = "Give the phrase another name."
            raise source.make_error(alternative.opener.start_pos, cause, remedy)
        origin, items = source.get_origin(alternative.opener.end_line), alternative.items
        if alternative.is_erased:
            self._erased_origins.add(origin)
        if not all(type(item) is str for item in items):
            self._add_shorthand(lhs, source, alternative, origin)
            return
        probability = None
        if self._is_probabilistic:
            probability = self._parse_probability(lhs, source, alternative, origin)
        if not items and not alternative.probability:
            self.remarks += find_lint_warnings(alternative, source, origin)
        rhs = tuple(map(self._symbols.__getitem__, items))  # type: ignore[arg-type]
        rhs = split_terminals(rhs) if self._symbols.has_phrases else rhs
        rule = Rule(lhs, rhs, probability, origin)
        self.alternatives.append([(lhs, rhs)])
        if (existing := self.rules.setdefault((lhs, rhs), rule)) is not rule:
            self._record_duplicate(lhs, format_items(items), origin, existing.origin)
            if probability:
                total = probability + (existing.probability or 0.0)
                self.rules[lhs, rhs] = replace(existing, probability=total)

    def remove(self, source: Source, pattern: Alternative) -> None:
        """Remove the rules that the argument of a `%remove` matches."""
        self.history |= self.rules
        keys = {self._symbols.split_features(rule): key for key, rule in self.rules.items()}
        helpers, declared = frozenset(self.expander.helpers), frozenset(self._symbols.declared)
        written = Grammar("the grammar", "", tuple(keys), helpers, declared)
        for rule in match_pattern(written, pattern, source, self._symbols):
            del self.rules[keys[rule]]
            # A later alternative may now restore the rule.
            origins = self._shorthand_origins.items()
            self._shorthand_origins = {k: origin for k, origin in origins if origin != rule.origin}

    def _add_shorthand(
        self, lhs: str, source: Source, alternative: Alternative, origin: Origin
    ) -> None:
        items = alternative.items
        if self._is_probabilistic:
            position = next(item.position for item in items if not isinstance(item, str))
            cause = "shorthand is not allowed in a grammar with probabilities"
            if alternative.probability:
                cause = "shorthand expands to several rules, so it cannot have one probability"
            raise source.make_error(position, cause, f"Write the plain rules out, {_OR_TRAIN}")
        # Detect duplicates before expansion, which would give each copy its own helpers.
        key = (lhs, self._normalise_items(items))
        if key in self._shorthand_origins:
            self._record_duplicate(lhs, format_items(items), origin, self._shorthand_origins[key])
            return
        self._shorthand_origins[key] = origin
        self.remarks += find_lint_warnings(alternative, source, origin)
        duplicates: dict[Origin, Rhs] = {}
        expansions = self.expander.expand(lhs, items, source)
        if self._symbols.has_phrases:
            expansions = list(dict.fromkeys((n, split_terminals(rhs)) for n, rhs in expansions))
        self.alternatives.append(expansions)
        for sides in expansions:
            rule = Rule(*sides, None, origin)
            if (existing := self.rules.setdefault(sides, rule)) is not rule:
                duplicates.setdefault(existing.origin, rule.rhs)
        for first_origin, rhs in duplicates.items():
            self._record_duplicate(lhs, " ".join(item.name for item in rhs), origin, first_origin)

    def _normalise_items(self, items: list[Item]) -> tuple[object, ...]:
        """Return a key that is equal for alternatives that differ only in spaces and quotes."""
        return tuple(
            self._symbols[item]
            if isinstance(item, str)
            else (self._normalise_items([item.item]), item.operator)
            if isinstance(item, Quantified)
            else frozenset(map(self._normalise_items, item.alternatives))
            for item in items
        )

    def _record_duplicate(self, lhs: str, rhs: str, origin: Origin, first: Origin) -> None:
        if origin in self._erased_origins or first in self._erased_origins:
            return
        prefix = "line " if first.path == origin.path else f"{first.path}:"
        rule = f"{get_display_name(lhs)} -> {rhs}".strip()
        message = f"{rule} is a rule already, by {prefix}{first.line}. It counts once."
        self.remarks.append(Fault.from_origin(origin, "duplicate", message))

    def _parse_probability(
        self, lhs: str, source: Source, alternative: Alternative, origin: Origin
    ) -> float:
        self._first_alternatives.setdefault(lhs, (source, alternative))
        if (token := alternative.probability) is None:
            # NLTK reads a missing probability as 0 if the other alternatives sum to 1.
            self._without_probability.setdefault(lhs, (source, alternative))
            message = f"an alternative of {get_display_name(lhs)} has no probability, so it gets 0."
            self.remarks.append(Fault.from_origin(origin, "probability", message))
            return 0.0
        probability = float(token[1:-1].replace(",", "."))
        if not 0 <= probability < _MAX_WEIGHT:
            cause = f"{token[1:-1].strip()} is not a probability"
            remedy = "Write a number from 0 to 1, or a larger weight."
            raise source.make_error(token.start_pos or 0, cause, remedy, "invalid-probability")
        return abs(probability)

    def normalise_weights(self) -> None:
        """Scale the weights of each lhs that do not sum to 1, with one remark for all of them."""
        weights = defaultdict(list)
        for rule in self.rules.values() if self._is_probabilistic else ():
            weights[rule.lhs].append(rule.probability or 0.0)
        totals = {lhs: math.fsum(values) for lhs, values in weights.items()}
        totals = {n: t for n, t in totals.items() if abs(t - 1) > _SUM_TOLERANCE + 1e-12}
        for lhs, total in totals.items():
            source, first = self._without_probability.get(lhs) or self._first_alternatives[lhs]
            if first.probability is None:
                position = first.opener.end_pos
                cause = "this alternative has no probability, but others have"
                remedy = "Give every alternative one, as in [0.25], or none."
                raise source.make_error(position, cause, remedy, "invalid-probability")
            if not total:
                cause = f"the probabilities of {get_display_name(lhs)} are all 0"
                position, remedy = first.probability.start_pos or 0, f"Correct them, {_OR_TRAIN}"
                raise source.make_error(position, cause, remedy, "invalid-probability")
        if self._symbols.has_features:
            return  # The expansion scales the weights of each instance.
        names = {*totals, *(lhs for lhs, values in weights.items() if max(values) > 1)}
        if names:
            rules = normalise_weights(self.rules.values(), names)
            self.rules = dict(zip(self.rules, rules, strict=True))
        reduced = {lhs for lhs, _ in self.history.keys() - self.rules.keys()}
        if scaled := [lhs for lhs in totals if lhs not in reduced]:
            source, first = self._first_alternatives[scaled[0]]
            others = f", like those of {len(scaled) - 1:,} more left sides" if scaled[1:] else ""
            message = (
                f"the weights of {get_display_name(scaled[0])} sum to {totals[scaled[0]]:.6g}, "
                f"so they were normalised to sum to 1{others}."
            )
            origin = source.get_origin(first.opener.end_line)
            self.remarks.append(Fault.from_origin(origin, "weights", message))
