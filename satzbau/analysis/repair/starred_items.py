"""The ungrammatical strings that limit what a proposed rule may admit."""

from itertools import compress
from pathlib import Path
from typing import NamedTuple

from satzbau.analysis.suite_runner import read_item_strings
from satzbau.core import grammars, pcfg
from satzbau.core.grammars import Grammar
from satzbau.core.tagging import Tagset
from satzbau.inputs import PreparedCorpus, match_classes

REFERENCE_GRAMMAR = "sov_v2"
# A rule may admit one borrowed item for each such share of the corpus that it gains. The next rule
# of a small grammar is useful even if it is too general; that of a mature grammar is not.
_BORROWED_ITEM_COST = 0.005


class StarredItems(NamedTuple):
    """The starred items that a grammar rejects.

    Attributes:
        strings: Their token classes.
        texts: Their lines in the suite.
        is_borrowed: Whether they are from the suite of REFERENCE_GRAMMAR.
        tagset: The tagset of `strings`.
    """

    strings: pcfg.Strings
    texts: list[str]
    is_borrowed: bool
    tagset: Tagset

    def list_admitted(self, grammar: Grammar) -> list[str]:
        """Return the lines of the items that `grammar` parses."""
        matched = match_classes(grammar, self.strings.symbols, self.tagset)
        return list(compress(self.texts, pcfg.recognise(matched, self.strings)))

    def compute_allowance(self, utterance_count: int) -> float:
        """Return how many items a rule may admit per gained utterance, in a corpus of this size."""
        return 1 / (_BORROWED_ITEM_COST * utterance_count) if self.is_borrowed else 0.0


def collect_starred_items(
    grammar: Grammar, suite: Path | None, corpus: PreparedCorpus
) -> StarredItems:
    """Read the starred items of `suite`, by default the grammar's own and its inherited ones.

    A grammar without starred items borrows the shipped German ones whose STTS tags `corpus` has.
    """
    items = [item for item in grammars.collect_suite_items(grammar, suite) if item.parses == 0]
    if is_borrowed := not items:
        path = grammars.locate_grammar(REFERENCE_GRAMMAR).with_suffix(".suite")
        # An item's error may be in its punctuation or a split tag, which this grammar may not see.
        tags = set(filter(str.isalpha, corpus.corpus.tags.values))
        items = [
            item
            for item in grammars.read_suite(path)
            if item.parses == 0
            and not item.gap
            and tags.issuperset(token.rpartition("/")[2] for token in item.tokens)
        ]
    strings = read_item_strings(grammar, items, corpus.preparation)
    rejected = ~pcfg.recognise(match_classes(grammar, strings.symbols, corpus.tagset), strings)
    texts = [item.origin.text for item in compress(items, rejected)]
    return StarredItems(strings.take(rejected), texts, is_borrowed, corpus.tagset)
