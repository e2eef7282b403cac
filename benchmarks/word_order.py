"""Print the verdict for each treebank, with all eight orders and with its own order left out.

Usage: python benchmarks/word_order.py FILE.conllu=ORDER ...
A directory stands for those of its files whose language is in `TEXTBOOK_ORDERS`.
"""

import re
import sys
from pathlib import Path

import satzbau
from satzbau.core.grammars import CLAUSE_GRAMMARS

TEXTBOOK_ORDERS = {
    "sov": "Basque Hindi Japanese Korean Turkish",
    "svo": "Chinese Czech English French Hebrew Spanish",
    "vso": "Arabic Irish Welsh",
    "sov_v2": "Dutch German",
    "svo_v2": "Danish Icelandic Swedish",
}


def list_treebanks(arguments: list[str]) -> list[tuple[Path, str]]:
    """Return each treebank with its expected order."""
    orders = {name: order for order, names in TEXTBOOK_ORDERS.items() for name in names.split()}
    treebanks = []
    for argument in arguments:
        path, _, order = argument.partition("=")
        for file in [Path(path)] if order else sorted(Path(path).glob("*.conllu")):
            if expected := order or orders.get(re.split(r"\W", file.stem)[0]):
                treebanks.append((file, expected))
    return treebanks


def main() -> None:
    """Print a Markdown table."""
    print("| Treebank | Textbook | Clauses | Verdict | Parsed | Lead | Without its order |")
    print("|---|---|--:|---|--:|--:|---|")
    for path, expected in list_treebanks(sys.argv[1:]):
        corpus = satzbau.load_corpus(path, satzbau.Preparation(level="clauses"))
        result = satzbau.posterior(corpus=corpus, jobs=1)
        rivals = [name for name in CLAUSE_GRAMMARS if name != expected]
        reduced = satzbau.posterior(corpus=corpus, against=rivals, jobs=1)
        best, second = result.grammars[:2]
        verdicts = [f"{r.outcome}: `{r.grammars[0].name}`" for r in (result, reduced)]
        print(
            f"| {path.stem} | `{expected}` | {len(corpus):,} | {verdicts[0]} "
            f"| {best.parsed / len(corpus):.0%} | {second.margin.margin:,.0f} | {verdicts[1]} |"
        )


if __name__ == "__main__":
    main()
