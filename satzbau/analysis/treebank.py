"""The trees of a corpus as constituents over its terminals, and the PCFG that they imply."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from satzbau.core import corpora, pcfg
from satzbau.core.corpora import Corpus
from satzbau.core.grammars import Grammar, Symbol

ROOT_LABEL = "ROOT"


class Constituent(NamedTuple):
    """A node that covers the tokens `start:end` of its utterance."""

    label: str
    start: int
    end: int
    depth: int
    is_preterminal: bool


class AlignedTree(NamedTuple):
    """The nodes of a tree in preorder, and for each token whether it is one of the leaves."""

    constituents: list[Constituent]
    is_leaf: list[bool]


def align_tree(corpus: Corpus, utterance: int) -> AlignedTree | None:
    """Return the tree of the utterance at an index, or None if it has none.

    Leaves that cleaning removed are pruned. Tokens such as kept commas are not leaves.
    """
    if not (tree := corpora.parse_tree(corpus.tree[utterance])):
        return None
    nodes: list[Constituent] = []
    leaves: list[str] = []
    pending: list[corpora.Tree | str | int] = [tree]
    depth = 0
    while pending:  # Not recursive, since the depth of a tree is unlimited.
        match item := pending.pop():
            case str():
                leaves.append(item)
            case int():
                nodes[item], depth = nodes[item]._replace(end=len(leaves)), depth - 1
            case _:
                pending += [len(nodes), *item.children[::-1]]
                is_preterminal = len(item.children) == 1 and isinstance(item.children[0], str)
                nodes.append(Constituent(item.label, len(leaves), 0, depth, is_preterminal))
                depth += 1
    words = corpus.words_of(utterance)
    if leaves == words:
        return AlignedTree(nodes, [True] * len(words))
    positions = _match_leaves(leaves, words)
    aligned = [
        node._replace(start=tokens[0], end=tokens[-1] + 1)
        for node in nodes
        if (tokens := [positions[i] for i in range(node.start, node.end) if i in positions])
    ]
    is_leaf = [index in positions.values() for index in range(len(words))]
    return AlignedTree(aligned, is_leaf) if aligned else None


def _match_leaves(leaves: list[str], words: list[str]) -> dict[int, int]:
    """Map the indices of `leaves` to those of `words`. Respelled words are paired in order."""
    tokens = [index for index, word in enumerate(words) if word != ","]
    folded = [leaf.casefold() for leaf in leaves], [words[index].casefold() for index in tokens]
    positions: dict[int, int] = {}
    for _, start, end, first, last in SequenceMatcher(None, *folded, autojunk=False).get_opcodes():
        positions.update(zip(range(start, end), tokens[first:last], strict=False))
    return positions


def induce_treebank_grammar(corpus: Corpus, is_lexical: bool) -> Grammar | None:
    """Return the PCFG of relative frequencies in the trees of `corpus`; None if it has no trees.

    Args:
        corpus: The utterances, with their terminals as tags.
        is_lexical: Keep the preterminals, as rules for words. Otherwise terminals replace them.
    """
    counts, roots = Counter[tuple[str, tuple[Symbol, ...]]](), Counter[Symbol]()
    for utterance in range(len(corpus)):
        if tree := align_tree(corpus, utterance):
            terminals = [Symbol(tag, True) for tag in corpus.tags_of(utterance)]
            root, *others = tree.constituents
            nodes = [root._replace(start=0, end=len(terminals))]
            nodes += [node for node in others if is_lexical or not node.is_preterminal]
            if root.is_preterminal and not is_lexical:
                nodes[0] = nodes[0]._replace(label=ROOT_LABEL)
            roots[Symbol(nodes[0].label, False)] += 1
            counts.update(_iter_rules(nodes, terminals))
    if not roots:
        return None
    start = next(iter(roots)).name if len(roots) == 1 else ROOT_LABEL
    counts.update({(start, (root,)): n for root, n in roots.items() if root.name != start})
    order = sorted(counts, key=lambda rule: (rule[0] != start, rule[0], -counts[rule], rule[1]))
    return pcfg.estimate_grammar("treebank", start, {rule: counts[rule] for rule in order})


def _iter_rules(
    nodes: list[Constituent], terminals: list[Symbol]
) -> Iterator[tuple[str, tuple[Symbol, ...]]]:
    """Yield each node's rule. A terminal belongs to the lowest node that covers it."""
    stack: list[tuple[Constituent, list[Constituent]]] = []
    families = []
    for node in nodes:
        del stack[node.depth :]
        if stack:
            stack[-1][1].append(node)
        stack.append((node, []))
        families.append(stack[-1])
    for parent, children in families:
        rhs, position = [], parent.start
        for child in children:
            rhs += [*terminals[position : child.start], Symbol(child.label, False)]
            position = child.end
        yield parent.label, (*rhs, *terminals[position : parent.end])
