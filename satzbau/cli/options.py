"""Constructors for options, and the options that several commands share."""

from pathlib import Path
from typing import Any

import click

from satzbau.core.corpora import LAYOUT_NAMES
from satzbau.core.tagging import CLEANING_STEPS, TAGGER_NAMES, TAGSET_NAMES


def create_option(names: str, metavar: str | None, help: str, **settings: Any) -> click.Option:
    """Create an option from its space-separated `names`. Its help shows an explicit default."""
    settings.setdefault("show_default", "default" in settings)
    return click.Option(names.split(), metavar=metavar, help=help, **settings)


def create_flag(names: str, help: str) -> click.Option:
    """Create a Boolean option that is off by default."""
    return create_option(names, None, help, is_flag=True)


def create_integer(names: str, minimum: int, help: str, **settings: Any) -> click.Option:
    """Create an option that takes an integer >= `minimum`."""
    return create_option(names, "N", help, type=click.IntRange(min=minimum), **settings)


def create_choice(names: str, choices: str, help: str, **settings: Any) -> click.Option:
    """Create an option that takes one of the space-separated `choices`; by default in any case."""
    choice_type = click.Choice(choices.split(), settings.pop("case_sensitive", False))
    return create_option(names, None, help, type=choice_type, **settings)


def create_repeatable(names: str, metavar: str, help: str, **settings: Any) -> click.Option:
    """Create an option that may be repeated; its value is a tuple."""
    return create_option(names, metavar, help, multiple=True, **settings)


def create_corpus_option(names: str, help: str) -> click.Option:
    """Create a repeatable option for the paths of one corpus; its value is None if absent.

    The values are `Path` objects, because a list of strings could be taken for sentences.
    """
    return create_repeatable(
        names, "C", help, callback=lambda _, __, paths: tuple(map(Path, paths)) or None
    )


GRAMMAR = create_option("--grammar -g", "G", "Shipped grammar name or file path.", required=True)
CORPUS = create_corpus_option(
    "--corpus -c",
    "File, directory, zip, or - for stdin. Repeatable.  [default: the bundled sample]",
)
SEED = create_integer("--seed", 0, "Random seed.", default=0)
BY = create_repeatable(
    "--by",
    "KEY",
    "Add the figures per group: age:3m (or 6m, 1y, …), child, speaker, file, transcript, lines:N "
    "or utterances:N. Repeatable, as in --by child --by age:6m.",
)
JOBS = create_integer("--jobs -j", 1, "Number of worker processes.  [default: all cores]")
SCHEDULER = create_option("--scheduler", "ADDRESS", "Run the tasks on this Dask scheduler.")
MODEL = create_option("--model", "FILE", "Local model file for stanza.")
CORRECTIONS = create_repeatable("--corrections", "FILE", "Rules that override the tagger's tags.")
JSON = create_flag("--json as_json", "Print each result as one JSON object on one line.")

# A command receives the options below as the single argument `preparation`.
TAGGING = (
    create_option(
        "--layout",
        "NAME",
        f"How the files are laid out: {', '.join(LAYOUT_NAMES)}.  [default: detected]",
    ),
    create_repeatable(
        "--role roles",
        "ROLE",
        "Select a speaker role: Mother, Target_Child, …, or adult, child, all.  [default: adult]",
    ),
    create_repeatable("--speaker speakers", "CODE", "Select a speaker code, such as MOT."),
    create_option("--age ages", "FROM-TO", "Select the child's age: '2;0-2;6', or months: 24-30."),
    create_option("--language", "CODE", "Language code, such as deu.  [default: the corpus's]"),
    create_option(
        "--clean/--no-clean",
        None,
        "Run the cleaning steps.  [default: on transcripts, not on CoNLL-U]",
        default=None,
    ),
    create_repeatable("--skip", "STEP", f"Disable a cleaning step: {', '.join(CLEANING_STEPS)}."),
    create_repeatable("--word-list word_lists", "FILE", "Extend the word lists for cleaning."),
    create_choice("--tagger", " ".join(TAGGER_NAMES), "[default: hanta; CoNLL-U keeps its tags]"),
    MODEL,
    CORRECTIONS,
    create_choice(
        "--tagset",
        " ".join(TAGSET_NAMES),
        "The terminals: STTS, Universal POS, the source's or tagger's own tags, %mor categories "
        "or words.  [default: what the grammars use]",
    ),
    create_option("--tag-map", "FILE", "Rename or merge tags, with lines such as NN NNS -> N."),
    create_flag("--types", "Count each distinct string of terminals once."),
    create_integer("--min-count", 1, "Keep only strings that occur N times or more.", default=1),
)
LEVEL = create_choice(
    "--level",
    "tags clauses",
    "One terminal per word, or per constituent of a clause.  [default: what the grammars use; for "
    "the shipped ones, clauses if the corpus has relations and is not German]",
)
PREPARATION = (
    *TAGGING,
    LEVEL,
    create_flag("--keep-terminator", "Append the terminal $. $? or $! to each string."),
    create_flag("--keep-commas", "Keep commas, as the terminal $,"),
    create_repeatable("--split", "WORD", "Give WORD its own terminal, as in KOUS_weil."),
)
