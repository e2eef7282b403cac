"""Print how many lines the step other-languages keeps when other languages are mixed into a corpus.

Usage: python benchmarks/language_identification.py DATA_DIRECTORY
"""

import random
import sys
from pathlib import Path

import numpy as np

from satzbau.core import corpora
from satzbau.core.tagging.language_identification import find_foreign_lines, identify_language
from satzbau.core.tagging.wordlists import read_word_lists

HOST_CORPORA = {
    "Leo, adults": "childes/german-leo/adult.txt",
    "Leo, child": "childes/german-leo/child.txt",
    "Simone": "childes/german-simone/adult.txt",
    "Anne (English)": "childes/english-anne",
}
ADDED_CORPORA = {
    "Dutch": "ud/Dutch-Alpino.conllu",
    "French": "childes/french-philippe/adult.txt",
    "Croatian": "childes/croatian-vjeran/adult.txt",
}
ADDED_LINE_COUNT = 700
MIN_ADDED_WORD_COUNT = 5


def read_lines(path: Path, min_word_count: int) -> list[str]:
    source = corpora.read_sources([path])
    indices = np.flatnonzero(~source.unintelligible).tolist()
    lines = ([word for word in source.corpus.words_of(index) if word != ","] for index in indices)
    return [" ".join(words) for words in lines if len(words) >= min_word_count]


def measure_kept_shares(host: list[str], added: list[str]) -> tuple[float, float]:
    """Return the kept shares of `host` and `added` after shuffling them together."""
    lines = [*host, *added]
    order = np.random.default_rng(0).permutation(len(lines))
    corpus, lists = corpora.read_texts([lines[index] for index in order]).corpus, read_word_lists()
    is_kept = ~find_foreign_lines(corpus, identify_language(corpus, lists), lists)
    return is_kept[order < len(host)].mean(), is_kept[order >= len(host)].mean()


def main(data_directory: Path) -> None:
    added = {
        name: random.Random(0).sample(lines, min(len(lines), ADDED_LINE_COUNT))
        for name, path in ADDED_CORPORA.items()
        if (lines := read_lines(data_directory / path, MIN_ADDED_WORD_COUNT))
    }
    print("| Corpus | Added language | Own lines kept | Added lines kept |\n|---|---|--:|--:|")
    for host_name, path in HOST_CORPORA.items():
        host = read_lines(data_directory / path, 3)
        for name, lines in added.items():
            own_share, added_share = measure_kept_shares(host, lines)
            print(f"| {host_name} | {name} | {own_share:.2%} | {added_share:.1%} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
