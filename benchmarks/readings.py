"""Measure the German readings against the FEATS of a treebank with STTS tags in column 5.

    python benchmarks/readings.py TREEBANK.conllu [--misses N]

A token is recalled if one of its readings unifies with its FEATS. Its readings are counted as
cells: 4 cases times 3 genders and the plural, or 3 persons times 2 numbers for a verb.
"""

import argparse
from collections import Counter, defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np

from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.german.readings import compute_readings
from satzbau.core.tagging.german.stts import normalise_stts
from satzbau.core.tagging.readings import FEATURE_VALUES, is_compatible, parse_readings
from satzbau.core.tagging.ud_readings import convert_feats

CLASSES = {
    "Nouns": "NN",
    "Determiners": "ART PDAT PIAT PPOSAT PWAT",
    "Adjectives": "ADJA",
    "Pronouns": "PPER PRF PDS PIS PPOSS PRELS PWS",
    "Finite verbs": "VVFIN VAFIN VMFIN",
}
COLUMNS = [{"num": "pl"}, *({"num": "sg", "gen": gender} for gender in FEATURE_VALUES["gen"])]
NOMINAL_CELLS = [{"case": case} | c for case, c in product(FEATURE_VALUES["case"], COLUMNS)]
VERBAL_CELLS = [{"per": person, "num": n} for person, n in product("123", ("sg", "pl"))]


def read_treebank(path: Path) -> tuple[Corpus, list[str]]:
    """Return the words with their STTS tags, and each word's FEATS as readings."""
    blocks = path.read_text(encoding="utf-8").strip().split("\n\n")
    sentences = [[line.split("\t") for line in block.splitlines()] for block in blocks]
    sentences = [[row for row in rows if row[0].isdigit()] for rows in sentences]
    rows = [row for rows in sentences for row in rows]
    offsets = np.cumsum([0, *map(len, sentences)])
    tags = Column.from_strings(normalise_stts(row[4]) or "" for row in rows)
    corpus = Corpus.from_words(offsets, Column.from_strings(row[1] for row in rows), tags=tags)
    return corpus, [convert_feats(row[5]) for row in rows]


@cache
def is_recalled(text: str, gold: str) -> bool:
    return any(is_compatible(a, b) for a, b in product(parse_readings(text), parse_readings(gold)))


@cache
def count_cells(text: str, is_verb: bool) -> int:
    cells = VERBAL_CELLS if is_verb else NOMINAL_CELLS
    return sum(any(is_compatible(r, cell) for r in parse_readings(text)) for cell in cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path)
    parser.add_argument("--misses", type=int, default=0)
    arguments = parser.parse_args()
    corpus, gold = read_treebank(arguments.treebank)
    readings = compute_readings(corpus)
    print("| Class | Tokens | Recall | Mean cells |")
    misses: dict[str, Counter[str]] = defaultdict(Counter)
    for name, tags in CLASSES.items():
        indices = [
            i for i in np.flatnonzero(corpus.tags.mask(tags.split().__contains__)) if gold[i]
        ]
        missed = [i for i in indices if not is_recalled(readings[i], gold[i])]
        misses[name].update(f"{corpus.words[i]}({gold[i]})" for i in missed)
        cells = np.mean([count_cells(readings[i], tags[0] == "V") for i in indices])
        print(f"| {name} | {len(indices):,} | {1 - len(missed) / len(indices):.1%} | {cells:.1f} |")
    for name, counts in misses.items() if arguments.misses else ():
        print(name, *(f"{miss}:{n}" for miss, n in counts.most_common(arguments.misses)))


if __name__ == "__main__":
    main()
