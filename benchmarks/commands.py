"""Time every command and its Python function, on the bundled sample, on Leo, and on large corpora.

    python benchmarks/commands.py [--sizes 160000 1600000] [--only COMMAND…]

A command is a whole process. A function is timed on a corpus that `load_corpus` has loaded.
"""

import argparse
import json
import shlex
import subprocess
import sys
import time
from pathlib import Path
from statistics import median, median_high

from measure import (
    CLI_COMMAND,
    REPEAT_BELOW_SECONDS,
    Measurement,
    build_environment,
    create_temporary_directory,
    format_cost,
    format_seconds,
    get_data_directory,
    measure_cold,
    measure_command,
    print_header,
    print_machine,
    print_row,
)

# The command line and the Python call. C stands for the corpus.
CORPUS_CASES = {
    "prepare": ("prepare C --out p.conllu", "prepare(path, 'p.conllu')"),
    "posterior": ("posterior -c C", "posterior(corpus=C)"),
    "curve": ("curve -c C", "curve(corpus=C)"),
    "report": ("report -c C --out r.html", "report(corpus=C, out='r.html')"),
    "train": ("train -g sov_v2 -c C", "train('sov_v2', C)"),
    "induce": ("induce --kind regular -c C", "induce('regular', C)"),
    "bigspa": ("bigspa -c C", "bigspa(C.sources[0])"),
    "parse --corpus": ("parse -g sov_v2 -c C", "parse('sov_v2', corpus=C)"),
    "search": (
        "search KOUS -g sov_v2 --failed -c C",
        "search('KOUS', C, grammar='sov_v2', parsed=False)",
    ),
    "coverage": ("coverage -g sov_v2 -c C", "coverage('sov_v2', C)"),
    "explain": ("explain -g sov_v2 -c C", "explain('sov_v2', C)"),
    "diff": ("diff svo_v2 sov_v2 -c C", "diff('svo_v2', 'sov_v2', C)"),
    "generate": ("generate -g sov_v2 -c C", "generate('sov_v2', C)"),
    "audit sample": (
        "audit sample -g sov_v2 -c C --out a.csv",
        "audit_sample('sov_v2', C, out='a.csv')",
    ),
}
OTHER_CASES = {
    "check": ("check sov_v2", "check('sov_v2')"),
    "parse TEXT": (
        "parse -g sov_v2 'Wir suchen den Ball'",
        "parse('sov_v2', 'Wir suchen den Ball')",
    ),
    "export": ("export -g sov_v2 --to nltk", "export('sov_v2', 'nltk')"),
    "audit report": ("audit report a.csv", "audit_report('a.csv')"),
    "score-tagger": ("score-tagger C", "score_tagger(path)"),
    "cache": ("cache", "cache()"),
}
TIMER_SCRIPT = """if True:
    import sys, time, satzbau
    path, call = sys.argv[1:]
    C = satzbau.load_corpus(path) if "C" in call else None
    function = getattr(satzbau, call.partition("(")[0])
    start = time.perf_counter()
    eval("satzbau." + call)
    print(time.perf_counter() - start)
"""


def measure_case(line: str, call: str, corpus: Path, cache: Path, directory: Path) -> str:
    arguments = [corpus if word == "C" else word for word in shlex.split(line)]

    def measure_once(command: list[object]) -> Measurement:
        for fit in cache.glob("fit-*"):
            fit.unlink()
        return measure_command(command, cache, directory)

    def measure_repeatedly(*command: object) -> list[Measurement]:
        first = measure_once(list(command))
        repeat_count = 2 if first.seconds < REPEAT_BELOW_SECONDS else 0
        return [first, *(measure_once(list(command)) for _ in range(repeat_count))]

    by_command = median_high(measure_repeatedly(*CLI_COMMAND, *arguments))
    by_function = [
        float(r.output)
        for r in measure_repeatedly(sys.executable, "-c", TIMER_SCRIPT, corpus, call)
    ]
    return f"{format_cost(*by_command[:2])} ({format_seconds(median(by_function))})"


def measure_watch_latency(corpus: Path, cache: Path, directory: Path) -> str:
    """Time `watch` from a save to its coverage diff. The next save cancels the scoring."""
    grammar, times = directory / "mine.cfg", []
    grammar.write_text(text := '%include "sov_v2.cfg"\n%start Utterance\n')
    command = [*CLI_COMMAND, "watch", grammar, "-c", corpus, "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=build_environment(cache), **pipes) as process:
        diffs = (line for line in process.stdout if json.loads(line)["event"] == "coverage")
        next(diffs)
        for tag in ("PPER", "PIS", "CARD"):
            time.sleep(1)
            start = time.perf_counter()
            grammar.write_text(f"{text}Vocative -> {tag}")
            next(diffs)
            times.append(time.perf_counter() - start)
        process.terminate()
    return format_seconds(median(times))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[160_000, 1_600_000])
    parser.add_argument("--only", nargs="+", metavar="COMMAND")
    options = parser.parse_args()
    data, script_directory = get_data_directory() / "data", Path(__file__).parent
    with create_temporary_directory() as root:
        cache, leo = root / "cache", data / "childes/german-leo/adult.txt"
        corpora = {"Sample": script_directory.parent / "corpora/sample", "Leo": leo}
        for size in options.sizes:
            corpora[f"{size:,}"] = path = root / f"{size}.conllu"
            measure_command(
                [sys.executable, script_directory / "large_corpus.py", leo, size, path],
                root / "other",
            )
        directories = {name: root / name for name in corpora}
        for directory in directories.values():
            directory.mkdir()

        print_machine()
        print_header("Command (function)", *corpora)
        first = ([*CLI_COMMAND, "prepare", c, "--out", "p.conllu"] for c in corpora.values())
        print_row(
            "`prepare`, empty cache",
            *(format_cost(*measure_command(c, cache, root)[:2]) for c in first),
        )
        for name, (line, call) in CORPUS_CASES.items():
            if name in (options.only or [name]):
                cells = (
                    measure_case(line, call, corpora[c], cache, directories[c]) for c in corpora
                )
                print_row(f"`{name}`", *cells)
        if "watch" in (options.only or ["watch"]):
            cells = (measure_watch_latency(corpus, cache, root) for corpus in corpora.values())
            print_row("`watch`, save to diff", *cells)

        print_header("Command (function)", "Cost")
        print_row(
            "`--help`",
            format_cost(*median_high(measure_cold([*CLI_COMMAND, "--help"]) for _ in "123")[:2]),
        )
        loads = [
            measure_command([sys.executable, "-c", TIMER_SCRIPT, leo, "load_corpus(path)"], cache)
            for _ in "123"
        ]
        print_row(
            "Leo from the cache", f"({format_seconds(median(float(r.output) for r in loads))})"
        )
        gold = data / "stts-gold/opensubtitles.conll"
        for name, (line, call) in OTHER_CASES.items():
            if name in (options.only or [name]):
                print_row(f"`{name}`", measure_case(line, call, gold, cache, directories["Leo"]))


if __name__ == "__main__":
    main()
