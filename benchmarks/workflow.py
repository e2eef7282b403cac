"""Time the first run, the edit loop and the known worst cases, beside another version if given.

    python benchmarks/workflow.py [--baseline PYTHON CLI_PY]

The two versions take turns, and each prepares Leo for itself.
"""

import argparse
import random
import re
import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from statistics import median

from measure import (
    CLI_COMMAND,
    REPEAT_BELOW_SECONDS,
    create_temporary_directory,
    format_seconds,
    get_data_directory,
    measure_command,
    print_header,
    print_machine,
    print_row,
)

CHAT_COPY_COUNT, REPEAT_COUNT = 9, 3
ADVERBS = ["ja", "doch", "mal", "auch", "noch", "schon", "jetzt", "wohl", "so", "da", "hier", "nur"]
PLAIN_MAIN_TIER = re.compile(r"^(\*\w+:\t)([^[<\x15\n]* [^[<\x15\n]* [.?!])", re.MULTILINE)
# Label, command line, the cache files to remove before each run, and whether to run the baseline.
CASES = [
    ("`prepare`, Leo, empty cache", "prepare {leo} --out leo.conllu", "*", True),
    ("`posterior`, prepared Leo", "posterior -c leo.conllu", "fit-*", True),
    ("The same, after an edit to one grammar", "posterior -g mine.cfg -c leo.conllu", "", True),
    ("The same with `--by`, ten groups", "posterior -c leo.conllu --by lines:3444", "fit-*", False),
    ("The same, four `_agr` grammars", "posterior -g sov_v2_agr -c leo.conllu", "fit-*", False),
    ("`posterior`, 107 MB of CHAT, empty cache", "posterior -c {chat}", "*", True),
    ("`posterior`, dense.cfg", "posterior -g {bench}/dense.cfg -c {bench}/dense.tags", "*", False),
    ("`report`, 2,000 tag strings", "report -c {root}/short.tags --out r.html", "*", False),
    ("The same with two of 500 tags", "report -c {root}/long.tags --out r.html", "*", False),
]


def write_chat_copies(source: Path, output_directory: Path) -> None:
    """Copy the transcripts, with a random adverb in each utterance so that the copies differ."""
    generator = random.Random(0)

    def insert_adverb(match: re.Match[str]) -> str:
        words = match[2].split(" ")
        words.insert(generator.randrange(1, len(words) - 1), generator.choice(ADVERBS))
        return match[1] + " ".join(words)

    output_directory.mkdir()
    for index, path in enumerate(sorted(source.rglob("*.cha")) * CHAT_COPY_COUNT):
        text = PLAIN_MAIN_TIER.sub(insert_adverb, path.read_text("utf-8"))
        (output_directory / f"{index}.cha").write_text(text, "utf-8")


def write_tag_strings(source: Path, output_directory: Path) -> None:
    """Write 2,000 strings, alone and with two lines that each join the others up to 500 tags."""
    lines = source.read_text("utf-8").splitlines()[:2000]
    tags = " ".join(lines).split()
    long_lines = [" ".join(tags[start : start + 500]) for start in (0, 500)]
    (output_directory / "short.tags").write_text("\n".join(lines), "utf-8")
    (output_directory / "long.tags").write_text("\n".join(lines + long_lines), "utf-8")


def measure_run(command: Sequence[object], directory: Path, stale_glob: str, edit: int) -> float:
    directory.mkdir(exist_ok=True)
    for path in (directory / "cache").glob(stale_glob) if stale_glob else ():
        path.unlink()
    rule = f"Vocative -> {'CARD ' * edit}"
    (directory / "mine.cfg").write_text(f'%include "sov_v2.cfg"\n%start Utterance\n{rule}\n')
    return measure_command(command, directory / "cache", directory).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--baseline", nargs=2, metavar=("PYTHON", "CLI_PY"))
    baseline, data = parser.parse_args().baseline, get_data_directory()
    with create_temporary_directory() as root:
        write_chat_copies(data / "data/childes-current/german-szagun", root / "chat")
        write_tag_strings(data / "bench/leo.tags", root)
        paths = {"leo": data / "data/childes/german-leo", "chat": root / "chat"}
        paths |= {"bench": data / "bench", "root": root}
        print_machine()
        print_header("Command", "Time", *["Baseline", "Ratio"] * bool(baseline))
        for label, line, stale_glob, has_baseline in CASES:
            arguments = [word.format(**paths) for word in shlex.split(line)]
            programs = [CLI_COMMAND, *[baseline] * bool(baseline and has_baseline)]
            times: list[list[float]] = [[] for _ in programs]
            for edit in count(1):
                for index, program in enumerate(programs):
                    command, directory = [*program, *arguments], root / str(index)
                    times[index].append(measure_run(command, directory, stale_glob, edit))
                if edit == REPEAT_COUNT or times[0][0] > 2 * REPEAT_BELOW_SECONDS:
                    break
            own, *other = map(median, times)
            cells = [format_seconds(other[0]), f"{own / other[0]:.2f}"] if other else ["", ""]
            print_row(label, format_seconds(own), *cells * bool(baseline))


if __name__ == "__main__":
    main()
