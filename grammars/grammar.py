"""The data model: a context-free grammar of plain rules with their source locations."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

lazy import nltk

from satzbau.core import InputError
from satzbau.core.grammars.features import Category, Features, format_category
lazy from satzbau.core.grammars.emission import parse_emitter
lazy from satzbau.core.grammars.loading import compile_text
lazy from satzbau.core.grammars.nltk_objects import from_nltk, to_nltk
lazy from satzbau.core.grammars.writing import to_html

type _NltkGrammar = nltk.CFG

_REMARK_KINDS = (
    "parentheses",
    "plus",
    "empty",
    "probability",
    "pattern",
    "variable",
    "weights",
    "copy",
)


class Symbol(NamedTuple):
    """A terminal or a nonterminal. The two kinds have separate namespaces."""

    name: str
    terminal: bool


def is_emitter(nonterminal: str) -> bool:
    """Return whether `nonterminal` stands for a terminal, and emits the token classes it matches.

    Args:
        nonterminal: Any nonterminal. An emitter's name is its terminal in angle brackets.
    """
    return nonterminal.startswith("⟨")


class Origin(NamedTuple):
    """The source location of a rule or suite item, with the text of its line."""

    path: str = ""
    line: int = 0
    text: str = ""


class Fault(NamedTuple):
    """A probable error in a grammar that compiles."""

    kind: str
    message: str
    path: str
    line: int

    @classmethod
    def from_origin(cls, origin: Origin, kind: str, message: str) -> Fault:
        return cls(kind, message, origin.path, origin.line)

    @property
    def is_remark(self) -> bool:
        """Whether the fault is only a warning about notation that is easily misread."""
        return self.kind in _REMARK_KINDS

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule without shorthand. Equality compares only `lhs`, `rhs` and `features`."""

    lhs: str
    rhs: tuple[Symbol, ...]
    probability: float | None = field(default=None, compare=False)
    origin: Origin = field(default=Origin(), compare=False)
    features: tuple[Features, ...] = ()
    """Only in a written rule with features: those of the lhs, then those of each item."""
    template: Rule | None = field(default=None, compare=False)
    """The written rule that this rule instantiates, if the grammar has features."""
    pseudocount: float | None = field(default=None, compare=False)
    """What a `.lt` file adds to the rule's expected count in training."""

    @property
    def written(self) -> Rule:
        """The rule as written: its template, or else the rule itself."""
        return self.template or self

    @property
    def categories(self) -> list[tuple[Symbol, Features]]:
        """The lhs and then the items, each with its features."""
        symbols = (Symbol(self.lhs, False), *self.rhs)
        return list(zip(symbols, self.features or ((),) * len(symbols), strict=True))

    def __str__(self) -> str:
        lhs, *items = (
            format_category(repr(name) if terminal else name, features)
            if features
            else (repr(name) if terminal else name)
            for (name, terminal), features in self.categories
        )
        return " ".join([lhs, "->", *items])


@dataclass(frozen=True, repr=False)
class Grammar:
    """Distinct plain rules in source order."""

    name: str
    start: str
    rules: tuple[Rule, ...]
    helpers: frozenset[str] = frozenset()
    """The nonterminals generated for `*` and `+`. Trees omit them."""
    declared_terminals: frozenset[str] = frozenset()
    files: tuple[Path, ...] = ()
    """The main file, then the included files."""
    remarks: tuple[Fault, ...] = field(default=(), compare=False)
    """The faults that only the source text shows, such as a duplicate rule."""
    erased_files: frozenset[Path] = field(default=frozenset(), compare=False)
    """The files whose features are erased by a file that includes them."""
    feature_domains: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """The values of each feature that `%feature` declares."""
    written: Grammar | None = field(default=None, compare=False)
    """If the grammar has features: the grammar of the rules that `rules` instantiate."""
    categories: Mapping[Symbol, Category] = field(default_factory=dict, compare=False)
    """If the grammar has features: the written name and the feature values of each symbol."""
    induction_kind: str | None = field(default=None, compare=False)
    """If set, a comparison induces a grammar of this kind from each corpus, fold or subsample."""

    @staticmethod
    def from_string(text: str, name: str = "grammar") -> Grammar:
        """Compile a grammar.

        Args:
            text: Source text in the notation, which includes NLTK's. It can include shipped files.
            name: The grammar's name in results and messages.
        """
        if not isinstance(text, str):
            raise InputError(f"text must be a string, got {text!r:.60}", code="invalid-argument")
        return compile_text(text, name)

    @staticmethod
    def from_nltk(grammar: _NltkGrammar) -> Grammar:
        """Convert an `nltk.CFG`, `nltk.PCFG` or `FeatureGrammar`."""
        return from_nltk(grammar)

    def to_nltk(self) -> _NltkGrammar:
        """Return `rules` as an `nltk.PCFG` if they have probabilities, or else an `nltk.CFG`."""
        return to_nltk(self)

    @cached_property
    def written_rules(self) -> tuple[Rule, ...]:
        """The rules as written, with shorthand expanded. They include those without instances."""
        own = (r for r in self.rules if r.template is None and not is_emitter(r.lhs))
        return (*(self.written.rules if self.written else ()), *own)

    @cached_property
    def written_indices(self) -> tuple[int, ...]:
        """For each of `rules`, the index of its written rule in `written_rules`.

        Emission rules are not written. They come last, and have the index `len(written_rules)`.
        """
        indices = {rule: index for index, rule in enumerate(self.written_rules)}
        return tuple(indices.get(rule.written, len(indices)) for rule in self.rules)

    def get_category(self, symbol: Symbol) -> Category:
        """Return the written name and the feature values of `symbol`.

        Args:
            symbol: A terminal or nonterminal of `rules`. For a terminal, the name is its tag,
                and the features are the constraint on a token's readings.
        """
        return self.categories.get(symbol) or Category(symbol.name)

    @cached_property
    def nonterminals(self) -> tuple[str, ...]:
        """The start symbol, then the other defined nonterminals, then the undefined ones."""
        used = (item.name for rule in self.rules for item in rule.rhs if not item.terminal)
        return tuple(dict.fromkeys([self.start, *(rule.lhs for rule in self.rules), *used]))

    @cached_property
    def terminals(self) -> tuple[str, ...]:
        """The terminals that occur in a rule."""
        used = (item.name for rule in self.rules for item in rule.rhs if item.terminal)
        return tuple(dict.fromkeys(used))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        """The terminals as they are written, without features: the tags or words of a corpus."""
        if self.written is not None:
            return self.written.terminals
        return tuple(dict.fromkeys(pattern.name for pattern in self.token_patterns.values()))

    @cached_property
    def token_patterns(self) -> dict[Symbol, Category]:
        """The tag and the features that each terminal or emitter requires of a token."""
        used = dict.fromkeys(i for rule in self.rules if not is_emitter(rule.lhs) for i in rule.rhs)
        return {
            item: self.get_category(item) if item.terminal else parse_emitter(item.name)[0]
            for item in used
            if item.terminal or is_emitter(item.name)
        }

    @cached_property
    def has_token_features(self) -> bool:
        """Whether a terminal has features, so that tokens are matched by their readings."""
        may_have = self.categories or (self.rules and is_emitter(self.rules[-1].lhs))
        return bool(may_have) and any(p.features for p in self.token_patterns.values())

    @cached_property
    def undefined(self) -> frozenset[str]:
        """The nonterminals that no rule defines. They derive nothing."""
        return frozenset(self.nonterminals) - {rule.lhs for rule in self.rules}

    @property
    def has_probabilities(self) -> bool:
        """Whether every rule has a probability."""
        return all(rule.probability is not None for rule in self.rules)

    def __repr__(self) -> str:
        return (
            f"<Grammar {self.name}: {len(self.rules):,} rules, "
            f"{len(self.nonterminals):,} nonterminals, {len(self.terminals):,} terminals, "
            f"start {self.start}>"
        )

    def _repr_html_(self) -> str:
        return to_html(self)


def split_terminals(rhs: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
    """Return `rhs` with one terminal per word: two for `'New York'`, and none for `''`.

    A terminal with features, or of white space alone, is kept.
    """
    items: list[Symbol] = []
    for item in rhs:
        if item.terminal and not (item.name.isspace() or item.name.endswith("]")):
            items += [Symbol(word, True) for word in item.name.split()]
        else:
            items.append(item)
    return tuple(items)


def get_class_tag(symbol: str) -> str:
    """Return the tag of a token class: NN for `NN{num=sg}`.

    Args:
        symbol: A token class, which is a tag with or without readings in braces.
    """
    tag, _, readings = symbol.rpartition("{")
    return tag if tag and "=" in readings and readings.endswith("}") else symbol


def get_base_tag(tag: str) -> str:
    """Return a tag without its word suffix: KOUS for KOUS_weil.

    Args:
        tag: A tag, split by word or not.
    """
    return tag.partition("_")[0] or tag
