"""Time satzbau beside whichever peers are installed, whole process and with an empty cache.

    python benchmarks/peers.py [--prism UPPRISM] [--io IO]

The workloads, and the script that drives PRISM and Mark Johnson's io, are those in SATZBAU_DATA.
"""

import argparse
import json
import math
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from statistics import median_high

from measure import (
    CLI_COMMAND,
    REPEAT_BELOW_SECONDS,
    ROOT,
    Measurement,
    format_cost,
    get_data_directory,
    measure_cold,
    print_header,
    print_machine,
    print_row,
)

from satzbau.core.textio import format_count

HANTA_SCRIPT = """if True:
    import sys
    from HanTa.HanoverTagger import HanoverTagger
    tagger = HanoverTagger("morphmodel_ger.pgz")
    for line in open(sys.argv[1], encoding="utf-8"):
        if line.split():
            tagger.tag_sent(line.split(), taglevel=0)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prism", default=shutil.which("upprism"))
    parser.add_argument("--io", default=shutil.which("io"))
    parser.add_argument(
        "--repeats", type=int, default=3, help="satzbau runs before and after a peer"
    )
    parser.add_argument(
        "--workload",
        nargs=3,
        action="append",
        default=[],
        metavar=("GRAMMAR", "CORPUS", "ITERATIONS"),
        help="a further workload for io",
    )
    parser.add_argument("--skip", nargs="+", default=[], metavar="CORPUS", help="such as atis.tags")
    options = parser.parse_args()
    bench, data = get_data_directory() / "bench", get_data_directory() / "data"

    def compare_with_peer(
        workload: str,
        arguments: list[object],
        peer: str,
        measure_peer: Callable[[], Measurement | None],
    ) -> tuple[Measurement, Measurement | None]:
        """Measure satzbau before and after the peer, to compensate for drift in machine speed."""
        command = [*CLI_COMMAND, *arguments, "--json"]
        runs = [measure_cold(command)]
        count = options.repeats if runs[0].seconds < REPEAT_BELOW_SECONDS else 1
        runs += [measure_cold(command) for _ in range(count - 1)]
        peer_run = measure_peer()
        satzbau_run = median_high(runs + [measure_cold(command) for _ in range(count)])
        cells = (
            (format_cost(*peer_run[:2]), f"{peer_run.seconds / satzbau_run.seconds:.1f}")
            if peer_run
            else ("–", "–")
        )
        print_row(workload, format_cost(*satzbau_run[:2]), peer, *cells)
        return satzbau_run, peer_run

    @cache
    def measure_trainer(peer: str, *workload: object) -> Measurement | None:
        if not (program := getattr(options, peer.lower())):
            return None
        command = [sys.executable, bench / "peers.py", peer.lower(), program, *workload]
        output = subprocess.check_output(list(map(str, command)), text=True)
        return Measurement(json.loads(output)["seconds"], json.loads(output)["peak_mb"], output)

    print_machine()
    print_header("Workload", "satzbau", "Peer", "Its cost", "Times as fast")
    large = bench / "plain_sov_v2.cfg", bench / "large.tags", 50
    for peer, grammar, corpus, iterations in (
        ("PRISM", *large),
        ("io", data / "nltk-grammars/atis.cfg", bench / "atis.tags", 10),
        ("io", bench / "dense.cfg", bench / "dense.tags", 10),
        ("io", bench / "treebank.cfg", bench / "treebank_small.tags", 10),
        ("io", bench / "treebank.cfg", bench / "treebank.tags", 1),
        *(("io", Path(g).resolve(), Path(c).resolve(), int(n)) for g, c, n in options.workload),
    ):
        if corpus.name in options.skip:
            continue
        satzbau_run, peer_run = compare_with_peer(
            f"`train`, {grammar.name}, {corpus.name}, {format_count(iterations, 'iteration')}",
            ["train", "-g", grammar, "-c", corpus, "--iterations", iterations],
            peer,
            partial(measure_trainer, peer, grammar, corpus, iterations),
        )
        traces = (
            json.loads(run.output)["log_likelihood"]
            for run in (satzbau_run, peer_run or satzbau_run)
        )
        if not all(math.isclose(a, b, rel_tol=1e-9) for a, b in zip(*traces, strict=False)):
            sys.exit(f"{peer} gives different log-likelihoods on {corpus.name}.")

    grammar_options = [
        word for path in sorted(bench.glob("plain_*.cfg")) for word in ("--against", path)
    ]
    compare_with_peer(
        "`posterior`, four plain grammars, large.tags",
        ["posterior", *grammar_options, "-c", bench / "large.tags"],
        "PRISM, training one",
        partial(measure_trainer, "PRISM", *large),
    )

    adult = data / "childes/german-leo/adult.txt"
    compare_with_peer(
        "`prepare`, Leo's adult lines",
        ["prepare", adult, "--out", "leo.conllu"],
        "HanTa, tagging only",
        partial(measure_cold, [sys.executable, "-c", HANTA_SCRIPT, adult]),
    )

    train, test = bench / "leo_adult.txt", bench / "leo_child.txt"
    compare_with_peer(
        "`bigspa`, nine learners, Leo",
        ["bigspa", "--train", train, "--test", test],
        "The paper's pseudocode",
        partial(measure_cold, [sys.executable, ROOT / "tests/bigspa/literal.py", train, test]),
    )


if __name__ == "__main__":
    main()
