"""The commands for corpus preparation, taggers and the cache."""

from pathlib import Path
from typing import Any

import click

import satzbau
from satzbau.cli.command_class import FORCE, ResultGroup
from satzbau.cli.options import (
    CORRECTIONS,
    JOBS,
    LEVEL,
    MODEL,
    TAGGING,
    create_choice,
    create_flag,
    create_integer,
    create_option,
)
from satzbau.core import Progress

group = ResultGroup()

_PREPARE = [
    click.Argument(["sources"], metavar="SOURCE...", nargs=-1, required=True),
    create_option("--out -o", "F.conllu", "Output file for the prepared corpus."),
    create_option("--dropped", "F.csv", "Output file for the dropped lines and their reasons."),
    FORCE,
]


@group.command("prepare", params=[*_PREPARE, *TAGGING, LEVEL])
def run_prepare(sources: list[str], **options: Any) -> Any:
    """Select, clean and tag transcripts, and write CoNLL-U.

    A SOURCE is a .cha, .txt, .csv, .tsv, .xlsx or .conllu file, or a directory or .zip of them.
    Without --out, only the number of utterances that each step changes or drops is printed.
    """
    return satzbau.prepare(list(map(Path, sources)), **options)


_SCORE_TAGGER = [
    click.Argument(["gold"]),
    create_choice("--tagger", "hanta stanza", "Tagger to evaluate.", default="hanta"),
    create_option("--language", "CODE", "Language code, such as eng.  [default: detected]"),
    create_choice(
        "--tagset",
        "xpos upos",
        "Score the tagger's own tags or Universal POS.  [default: xpos for German and English]",
    ),
    create_option("--layer/--no-layer", None, "Apply the rule layer for speech.", default=True),
    create_choice(
        "--as form",
        "written transcript lower-case",
        "transcript: no commas or quotes, capitals on nouns only. lower-case: also no capitals.",
        default="written",
        case_sensitive=True,
    ),
    create_integer("--top", 0, "Number of tag confusions to list.", default=10),
]


@group.command("score-tagger", params=[*_SCORE_TAGGER, MODEL, CORRECTIONS, JOBS])
def run_score_tagger(**options: Any) -> Any:
    """Evaluate a tagger against gold-standard tags.

    GOLD is CoNLL or CoNLL-U with tags in column 5, or has a word and its tag on each line and an
    empty line after each sentence.
    """
    return satzbau.score_tagger(**options)


@group.command("cache", params=[create_flag("--clear", "Remove satzbau's files from the cache.")])
def run_cache(clear: bool, progress: Progress) -> Any:
    """Show or clear the cache of prepared corpora.

    The environment variable SATZBAU_CACHE overrides the cache directory.
    """
    return satzbau.cache(clear=clear)
