"""Measure the German tagger's errors on gold files and its dependence on word order.

    python benchmarks/tagger.py --gold FILE... --text FILE...

A text file has one utterance per line, with spaces between its tokens.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import satzbau
from satzbau.core import tagging

FORMS = ("transcript", "lower-case", "written")
REVERSED_PATTERNS = (
    *("NN VVINF", "ADV VVINF", "PTKNEG VVINF", "NN VAINF", "NN VVPP", "NN VVFIN"),
    *("PPER NN VVINF", "NE NN VVINF", "NN ADV VVINF", "NN PTKNEG VVINF"),
)
SAMPLE_SIZE = 10_000

type Lines = list[list[str]]


def print_gold_errors(paths: list[Path]) -> None:
    print("| Errors |", " | ".join(FORMS), "|")
    for path in paths:
        errors = (satzbau.score_tagger(path, form=form, jobs=1).errors for form in FORMS)
        print(f"| {path.stem} |", " | ".join(map(str, errors)), "|")


def tag_lines(lines: Lines, lower_case: bool) -> Lines:
    utterances = [[word.lower() if lower_case else word for word in words] for words in lines]
    return TAGGER.tag(utterances, capitalisation="none" if lower_case else "nouns")


def print_reversal(lines: Lines, lower_case: bool) -> None:
    """Print how many lines of each pattern keep their verb's tag if the verb is moved first."""
    lines = [words for words in lines if len(words) <= 3]
    moved = tag_lines([[words[-1], *words[:-1]] for words in lines], lower_case)
    pairs = list(zip(tag_lines(lines, lower_case), moved, strict=True))
    totals = Counter(" ".join(tags) for tags, _ in pairs)
    unchanged = Counter(" ".join(tags) for tags, new in pairs if tags[-1] == new[0])
    for pattern in filter(totals.get, REVERSED_PATTERNS):
        print(f"| {pattern}, verb moved first | {unchanged[pattern]} of {totals[pattern]} kept |")


def print_permutation(lines: Lines, lower_case: bool) -> None:
    """Print how many verb tags change if the words of each line are permuted."""
    rng = random.Random(0)
    lines = rng.sample(lines, min(SAMPLE_SIZE, len(lines)))
    orders = [rng.sample(range(len(words)), len(words)) for words in lines]
    permuted = [[words[i] for i in order] for words, order in zip(lines, orders, strict=True)]
    rows = zip(orders, tag_lines(lines, lower_case), tag_lines(permuted, lower_case), strict=True)
    verbs = [
        (tags[index], new_tag)
        for order, tags, new_tags in rows
        for index, new_tag in zip(order, new_tags, strict=True)
        if tags[index].startswith("V")
    ]
    changes = Counter(pair for pair in verbs if pair[0] != pair[1])
    finiteness = sum(n for (a, b), n in changes.items() if {a[2:], b[2:]} == {"FIN", "INF"})
    print(f"| Verb tags changed by permutation | {changes.total() / len(verbs):.1%} |")
    print(f"| ... between finite and infinitive | {finiteness / len(verbs):.1%} |")
    print("| Most frequent |", *(f"{a}>{b} {n}" for (a, b), n in changes.most_common(6)), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gold", nargs="*", type=Path, default=[])
    parser.add_argument("--text", nargs="*", type=Path, default=[])
    arguments = parser.parse_args()
    print_gold_errors(arguments.gold)
    for path in arguments.text:
        tokens = map(str.split, path.read_text(encoding="utf-8").splitlines())
        lines = [[word for word in words if word[0].isalnum()] for words in tokens]
        lines = [words for words in lines if len(words) >= 2]
        for lower_case in (False, True):
            print(f"\n| {path.name} | {'lower case' if lower_case else 'as transcribed'} |")
            print_reversal(lines, lower_case)
            print_permutation(lines, lower_case)


TAGGER = tagging.make_tagger(jobs=1)

if __name__ == "__main__":
    main()
