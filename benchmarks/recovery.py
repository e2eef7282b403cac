"""Measure whether `posterior` recovers the generating grammar, and the coverage of its intervals.

    python benchmarks/recovery.py [--corpus C] [--runs N]

Corpora are sampled from the shipped grammars, with the probabilities fitted to C.
"""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import numpy as np
from joblib import Parallel, delayed

import satzbau
from satzbau.core import pcfg
from satzbau.results.posterior import PosteriorResult

UTTERANCE_COUNT = 2000


def sample_corpus(
    grammar: satzbau.Grammar, n: int, shuffled_share: float, seed: int
) -> list[list[str]]:
    rng = np.random.default_rng([seed, *grammar.name.encode()])
    probabilities = pcfg.get_rule_probabilities(grammar)
    strings = pcfg.sample_strings(grammar, probabilities, n, rng, min_length=1, max_length=60)
    shuffled_count = round(shuffled_share * n)
    return [*list(strings.shuffle_tokens(rng))[:shuffled_count], *list(strings)[shuffled_count:]]


def compute_posterior(
    strings: Iterable[list[str]], grammars: list[satzbau.Grammar], mixture: bool = False
) -> PosteriorResult:
    with tempfile.TemporaryDirectory() as directory:
        corpus = Path(directory, "sampled.tags")
        corpus.write_text("".join(" ".join(string) + "\n" for string in strings))
        return satzbau.posterior(corpus=corpus, against=grammars, mixture=mixture, jobs=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", help="by default the bundled sample")
    parser.add_argument("--runs", type=int, default=20)
    options = parser.parse_args()
    trained = satzbau.posterior(corpus=options.corpus).trained
    grammars, seeds = list(trained.values()), range(options.runs)

    def run_comparisons(
        corpora: Iterable[list[list[str]]], candidates: list[satzbau.Grammar], mixture: bool = False
    ) -> list[PosteriorResult]:
        return Parallel(-1)(
            delayed(compute_posterior)(corpus, candidates, mixture) for corpus in corpora
        )

    for name, source in trained.items():
        for shuffled_share in (0, 0.3, 0.6, 1):
            results = run_comparisons(
                (sample_corpus(source, UTTERANCE_COUNT, shuffled_share, s) for s in seeds), grammars
            )
            winners = [result.winner for result in results]
            print(
                f"{name}, {shuffled_share:.0%} shuffled: it wins {winners.count(name)} of "
                f"{len(winners)}, none wins {winners.count(None)}",
                flush=True,
            )

    pair = [trained["sov_v2"], trained["svo_v2"]]
    results = run_comparisons(
        (sample_corpus(pair[0], UTTERANCE_COUNT, 0.3, s) for s in range(10 * options.runs)), pair
    )
    margins = [margin for result in results if (margin := result.grammars[1].margin)]
    mean = fmean(margin.margin for margin in margins)
    covered = sum(margin.low <= mean <= margin.high for margin in margins)
    print(f"The interval covers the mean margin in {covered} of {len(margins)} corpora")

    pair = [trained["sov_v2"], trained["svo"]]
    untrained = [satzbau.load_grammar(name) for name in trained]
    for label, candidates, n in [
        ("known probabilities", pair, UTTERANCE_COUNT),
        ("fitted probabilities, four grammars", untrained, 5000),
        ("fitted probabilities, four grammars", untrained, 20_000),
    ]:
        mixes = (
            sample_corpus(pair[0], n * 7 // 10, 0, s) + sample_corpus(pair[1], n * 3 // 10, 0, s)
            for s in seeds
        )
        shares = [
            result.mixture.shares
            for result in run_comparisons(mixes, candidates, True)
            if result.mixture
        ]
        errors = [max(abs(share["sov_v2"] - 0.7), abs(share["svo"] - 0.3)) for share in shares]
        print(
            f"70:30 mix of {n:,}, {label}: within 3 points in {sum(e <= 0.03 for e in errors)} of "
            f"{len(errors)}, mean error {100 * fmean(errors):.1f}, worst {100 * max(errors):.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
