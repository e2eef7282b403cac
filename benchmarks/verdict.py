"""Try to obtain a wrong verdict from `posterior`, and print the outcomes as Markdown tables.

    python benchmarks/verdict.py [CHECK ...] --corpus FILE [--sizes N ...] [--seeds N]

The corpus is German plain text with one utterance per line, and a space before each terminator.
"""

import argparse
import random
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import satzbau
from satzbau.core.grammars import SHIPPED_GRAMMARS
from satzbau.results.posterior import PosteriorResult

SAMPLE_SIZES = (10, 30, 100, 300, 1000, 3000)
MIN_TOKEN_COUNT = 4

type Row = tuple[str, list[str]]


def format_outcome(result: PosteriorResult) -> str:
    return f"{result.outcome} ({result.winner})" if result.winner else result.outcome


@dataclass
class Checks:
    """Each `check_` method yields a label and the outcome of each run."""

    corpus_path: Path
    sizes: Sequence[int]
    seed_count: int
    jobs: int | None
    directory: Path

    @cached_property
    def corpus(self) -> satzbau.PreparedCorpus:
        return satzbau.load_corpus(self.corpus_path)

    def write_lines(self, count: int, seed: int, reorder: Callable[[list[str]], object]) -> Path:
        """Sample `count` lines, with replacement if there are fewer, and reorder their words."""
        lines = [line.split() for line in self.corpus_path.read_text("utf-8").splitlines()]
        lines, rng = [line for line in lines if len(line) >= MIN_TOKEN_COUNT], random.Random(seed)
        texts = []
        for *words, terminator in (rng.sample if count <= len(lines) else rng.choices)(
            lines, k=count
        ):
            reorder(words)
            texts.append(" ".join([*words, terminator]))
        path = self.directory / "lines.txt"
        path.write_text("\n".join(texts), "utf-8")
        return path

    def compare(self, corpus: Path | satzbau.PreparedCorpus, *grammars: str | Path) -> str:
        rivals = [*SHIPPED_GRAMMARS, *grammars]
        return format_outcome(satzbau.posterior(corpus=corpus, against=rivals, jobs=self.jobs))

    def check_shuffled(self) -> Iterator[Row]:
        prepared_path = self.directory / "lines.conllu"
        for size in self.sizes:
            raw, prepared = [], []
            for seed in range(self.seed_count):
                path = self.write_lines(size, seed, random.Random(f"words {seed}").shuffle)
                satzbau.prepare(path, prepared_path)
                raw.append(self.compare(path))
                prepared.append(self.compare(prepared_path))
            yield f"{size:,} lines with shuffled words", raw
            yield "The same, after `prepare`", prepared

    def check_reversed(self) -> Iterator[Row]:
        for size in self.sizes[:2]:
            paths = (self.write_lines(size, seed, list.reverse) for seed in range(self.seed_count))
            yield f"{size:,} reversed lines", list(map(self.compare, paths))

    def check_samples(self) -> Iterator[Row]:
        for size in SAMPLE_SIZES:
            paths = (self.write_lines(size, seed, len) for seed in range(self.seed_count))
            yield f"{size:,} attested lines", list(map(self.compare, paths))

    def check_rivals(self) -> Iterator[Row]:
        """Add one grammar that accepts more than `sov_v2` to the shipped ones."""
        tags = " | ".join(f"'{tag}'" for tag in self.corpus.strings.symbols)
        texts = {
            f"the union of `sov_v2` and `{name}`": format_union("sov_v2", name)
            for name in ("svo_v2", "svo", "sov")
        }
        for name in ("sov_v2", "svo"):
            catch_all = f"Utterance -> AnyTag+\nAnyTag -> {tags}\n"
            texts[f"`{name}` and a catch-all rule"] = format_union(name) + catch_all
        for label, text in texts.items():
            path = self.directory / "extended.cfg"
            path.write_text(text, "utf-8")
            yield f"The corpus, with {label}", [self.compare(self.corpus, path)]


def format_union(*names: str) -> str:
    """Return a grammar with the rules of all shipped grammars in `names`."""
    return "".join(f'%include "{name}.cfg"\n' for name in names) + "%start Utterance\n"


def main() -> None:
    names = [name.removeprefix("check_") for name in vars(Checks) if name.startswith("check_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", choices=names, help="by default all")
    parser.add_argument("--corpus", type=Path, required=True)
    parser.add_argument("--sizes", type=int, nargs="+", default=[2000, 34_000, 160_000])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    print("| Input | Outcomes |\n|---|---|")
    with tempfile.TemporaryDirectory() as directory:
        checks = Checks(options.corpus, options.sizes, options.seeds, options.jobs, Path(directory))
        for name in options.checks or names:
            for label, outcomes in getattr(checks, f"check_{name}")():
                counts = (f"{n} × {outcome}" for outcome, n in Counter(outcomes).most_common())
                print(f"| {label} | {', '.join(counts)} |", flush=True)


if __name__ == "__main__":
    main()
