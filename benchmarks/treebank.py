"""Compare `induce --kind treebank --hold-out N` with NLTK's induction and parser, and PYEVALB.

Usage: python benchmarks/treebank.py TREES [N]

TREES has one tree per line under ROOT, without punctuation, empty elements or function tags.
The script needs `pip install PYEVALB`.
"""

import math
import sys
from collections import Counter
from pathlib import Path

import nltk
from PYEVALB import parser as evalb_parser

import satzbau
from satzbau.core import pcfg


def replace_preterminals(tree: nltk.Tree) -> nltk.Tree | str:
    """Return `tree` with each preterminal replaced by its label."""
    if isinstance(tree[0], str):
        return tree.label()
    return nltk.Tree(tree.label(), list(map(replace_preterminals, tree)))


def count_brackets(text: str) -> Counter[tuple[str, int, int]]:
    """Count the brackets that PYEVALB finds in a tree, without ROOT."""
    nodes = evalb_parser.create_from_bracket_string(text).non_terminal_labels
    return Counter((n.value, n.span.s, n.span.e) for n in nodes if n.value != "ROOT")


def main(path: Path, hold_out: int) -> None:
    lines = path.read_text(encoding="utf-8").splitlines()
    trees = [replace_preterminals(nltk.Tree.fromstring(line)) for line in lines]
    productions = [rule for tree in trees[:-hold_out] for rule in tree.productions()]
    reference = nltk.induce_pcfg(nltk.Nonterminal("ROOT"), productions)
    expected = {str(nltk.Production(p.lhs(), p.rhs())): p.prob() for p in reference.productions()}
    result = satzbau.induce("treebank", path, hold_out=hold_out)
    actual = {str(rule): rule.probability for rule in result.grammar.rules}
    print(result)
    print(f"{len(actual)} rules; equal to NLTK's rules and probabilities: {actual == expected}")

    strings = pcfg.Strings.from_sequences(tree.leaves() for tree in trees[-hold_out:])
    weights = pcfg.get_rule_probabilities(result.grammar)
    best_trees = pcfg.parse(result.grammar, strings).find_best_trees(weights)
    viterbi, totals = nltk.ViterbiParser(reference, max_time=None), Counter[str]()
    for line, tags, parses in zip(lines[-hold_out:], strings, best_trees, strict=True):
        totals["gold"] += (gold := count_brackets(line)).total()
        is_known = set(tags) <= set(result.grammar.terminals)
        nltk_parses = list(viterbi.parse(tags)) if is_known else []
        totals["parsed by NLTK"] += len(nltk_parses)
        for parse, nltk_parse in zip(parses, nltk_parses, strict=True):
            is_equal = math.isclose(parse.log_probability, math.log(nltk_parse.prob()))
            totals["equally probable"] += is_equal
            predicted = count_brackets(parse.to_brackets(nltk.Tree.fromstring(line).leaves()))
            gold_spans, spans = (Counter(b[1:] for b in c.elements()) for c in (gold, predicted))
            totals.update(predicted=predicted.total(), labelled=(gold & predicted).total())
            totals["unlabelled"] += (gold_spans & spans).total()
    print("NLTK and PYEVALB:", dict(totals))
    print("satzbau:", result.held_out.brackets)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100)
