"""Parse trees and k-best search."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import Any

from satzbau.core.grammars import Grammar, Symbol, get_class_tag, get_display_name, is_emitter
from satzbau.core.pcfg.engine import TreeSearch

type _Rhs = tuple[Symbol, ...]
# Score loss against the best tree, insertion order, rule prefix, stack of open nodes, rank.
type _Candidate = tuple[float, int, tuple[int, ...], Any, int]


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A parse, stored as its leftmost derivation: indices into `grammar.rules` in preorder.

    No method is recursive, so the depth is unlimited.
    """

    grammar: Grammar
    rules: tuple[int, ...]
    log_probability: float

    def walk(self) -> Iterator[Symbol | None]:
        """Yield in preorder: a nonterminal opens a phrase, None closes it, a terminal is a leaf.

        Helper nonterminals for `*` and `+` are omitted; their children join the enclosing phrase.
        So are emitters, and a token class is shown as its tag.
        """
        rules = iter(self.rules)
        pending: list[Symbol | None] = [Symbol(self.grammar.start, False)]
        while pending:
            item = pending.pop()
            if item is None or item.terminal:
                yield item and Symbol(get_class_tag(item.name), True)
                continue
            if item.name not in self.grammar.helpers and not is_emitter(item.name):
                yield Symbol(get_display_name(item.name), False)
                pending.append(None)
            pending += self.grammar.rules[next(rules)].rhs[::-1]

    @cached_property
    def terminals(self) -> list[str]:
        return [item.name for item in self.walk() if item and item.terminal]

    def to_brackets(self, words: Sequence[str] | None = None) -> str:
        """Format the tree as `(S (NP PPER) VVFIN)` or `(S (NP (PPER wir)) (VVFIN essen))`.

        Args:
            words: One word per terminal for the second form, or None for the first.
        """
        return self._word_template.format(*map(_escape, words)) if words else self._tag_brackets

    @cached_property
    def _tag_brackets(self) -> str:
        return self._format(words=False).format()

    @cached_property
    def _word_template(self) -> str:
        return self._format(words=True)

    def _format(self, words: bool) -> str:
        """Build a format string, in reverse rule order so that children precede their parent."""
        rules, helpers = self.grammar.rules, self.grammar.helpers
        phrases: list[str] = []
        for rule in map(rules.__getitem__, reversed(self.rules)):
            text, segments = _split_template(rule.lhs, rule.rhs, rule.lhs in helpers, words)
            for segment in segments:
                text += phrases.pop() + segment
            phrases.append(text)
        return phrases[0][1:]

    def __repr__(self) -> str:
        return self.to_brackets()


@lru_cache(maxsize=100_000)
def _split_template(lhs: str, rhs: _Rhs, helper: bool, words: bool) -> tuple[str, list[str]]:
    """Return a rule's format string up to its first nonterminal, and the part after each one."""

    def format_label(name: str) -> str:
        return _escape(name).replace("{", "{{").replace("}", "}}")

    helper = helper or is_emitter(lhs)
    segments = ["" if helper else f" ({format_label(get_display_name(lhs))}"]
    for name, terminal in rhs:
        if terminal:
            label = format_label(get_class_tag(name))
            segments[-1] += f" ({label} {{}})" if words else f" {label}"
        else:
            segments.append("")
    segments[-1] += "" if helper else ")"
    return segments[0], segments[1:]


def _escape(label: str) -> str:
    """Escape brackets as in the Penn Treebank, and replace spaces with underscores."""
    return label.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_")


def iter_best_derivations(search: TreeSearch, k: int, no_rule: int) -> Iterator[tuple[int, ...]]:
    """Yield up to `k` derivations in descending order of score.

    A candidate takes the backpointer of a given rank at one node and the best one at every later
    node. Completing it yields the next candidates (Lawler 1972), also in a cyclic forest.
    """
    counter = count()
    queue: list[_Candidate] = [(0.0, 0, (), (search.root, None), 0)]
    while queue and k:
        k -= 1
        loss, _, prefix, pending, rank = heapq.heappop(queue)
        rules = list(prefix)
        while pending:
            backpointers = search.get_backpointers(pending[0])
            score, rule, left, right = backpointers[rank]
            if k and rank + 1 < len(backpointers):
                next_loss = loss + score - backpointers[rank + 1][0]
                heapq.heappush(queue, (next_loss, next(counter), tuple(rules), pending, rank + 1))
            if rule != no_rule:
                rules.append(rule)
            pending, rank = pending[1], 0
            if right:
                pending = (right, pending)
            if left:
                pending = (left, pending)
        yield tuple(rules)
