"""The commands that train and compare grammars."""

from pathlib import Path
from typing import Any

import click

import satzbau
from satzbau.cli.command_class import FORCE, ResultGroup
from satzbau.cli.options import (
    BY,
    CORPUS,
    GRAMMAR,
    JOBS,
    LEVEL,
    PREPARATION,
    SCHEDULER,
    SEED,
    create_choice,
    create_flag,
    create_integer,
    create_option,
    create_repeatable,
)

group = ResultGroup()

_DEFAULT_ERROR_LIMIT = 10
_PATH = click.Path(path_type=Path)
_COMPARISON = (
    create_repeatable("--grammar -g", "G", "Shipped grammar name or file path. Repeatable."),
    create_repeatable(
        "--against",
        "G",
        "Rival grammar, or flat, regular or one-state to induce one from the corpus. Repeatable.  "
        "[default: all shipped]",
    ),
    *(CORPUS, SEED, JOBS, SCHEDULER, *PREPARATION),
)

_POSTERIOR = [
    *_COMPARISON,
    BY,
    create_repeatable("--without", "RULE", "Compare G with itself without this rule or left side."),
    create_flag("--why", "Show which strings favour the best grammar over each other one."),
    create_flag("--details", "Show the diagnostics of the subset score."),
    create_flag("--mixture", "Fit a mixture of all grammars, for bilingual input."),
    create_integer("--restarts", 0, "Add N fits from random initial probabilities.", default=0),
    create_integer("--folds", 2, "Add the held-out cross-entropy of N-fold cross-validation."),
]


@group.command("posterior", params=_POSTERIOR, has_plots=True)
def run_posterior(**options: Any) -> Any:
    """Compute each grammar's posterior probability given a corpus."""
    return satzbau.posterior(**options)


_CURVE = [
    *_COMPARISON,
    create_integer(
        "--size sizes", 1, "Sample size. Repeatable.  [default: 10, 30, 100, …]", multiple=True
    ),
    create_integer(
        "--frequency frequencies",
        1,
        "Score the strings that occur N times or more. Repeatable.  [default with --types: 1, 3, "
        "10, …]",
        multiple=True,
    ),
    create_integer("--repeats", 1, "Number of subsamples per size.", default=3),
]


@group.command("curve", params=_CURVE, has_plots=True)
def run_curve(**options: Any) -> Any:
    """Compute the posterior by corpus size, by the child's age and by frequency.

    The curve is cumulative, which suits the input to a child. For each age band alone, as for the
    child's own speech, use posterior --by age:3m.
    """
    return satzbau.curve(**options)


_REPORT = [
    create_option("--out -o", "F.html", "Output file.", required=True, type=_PATH),
    FORCE,
    *_COMPARISON,
    create_option("--audit", "SHEET", "Include the audit of this judged sheet.", type=_PATH),
]


@group.command("report", params=_REPORT)
def run_report(**options: Any) -> Any:
    """Write the comparison and its evidence as one HTML file."""
    return satzbau.report(**options)


_TRAIN = [
    create_integer("--iterations", 0, "Run exactly N iterations.  [default: until convergence]"),
    create_choice("--start", "uniform file", "Initial probabilities.", default="uniform"),
    create_option(
        "--pseudocount", "X", "Add X to each rule's expected count.", default=0.0, type=float
    ),
    create_option("--out -o", "F.pcfg", "Output file for the trained grammar."),
    FORCE,
]


@group.command("train", params=[GRAMMAR, CORPUS, *_TRAIN, *PREPARATION])
def run_train(**options: Any) -> Any:
    """Fit a grammar's rule probabilities to a corpus."""
    return satzbau.train(**options)


_INDUCE = [
    create_choice(
        "--kind",
        "flat regular one-state treebank",
        "One rule per string, one state per tag, any string, or the rules of the corpus's trees.",
        required=True,
    ),
    CORPUS,
    create_integer(
        "--hold-out", 0, "Omit the last N utterances, and score the grammar on them.", default=0
    ),
    create_option("--out -o", "F.pcfg", "Output file for the grammar."),
    FORCE,
]


@group.command("induce", params=[*_INDUCE, *PREPARATION])
def run_induce(**options: Any) -> Any:
    """Derive a flat, regular, one-state or treebank grammar from a corpus."""
    return satzbau.induce(**options)


_BIGSPA = [
    create_repeatable(
        "--corpus -c", "C...", "Files, directories or zips, each a corpus.  [default: the sample]"
    ),
    click.Argument(["more_corpora"], nargs=-1, metavar=""),
    create_option("--train", "C", "Training corpus; use with --test instead of --corpus."),
    create_option("--test", "C", "Test corpus; use with --train."),
    create_repeatable(
        "--learner -l learners",
        "L",
        "chance, bigram, trigram, bigram+trigram, unigram+bigram+trigram, backoff, adjacency, "
        "prominence, adjacency-prominence; paper for these nine; loglinear; all.  [default: paper]",
    ),
    create_repeatable("--grammar -g grammars", "G", "Add this grammar as a learner."),
    create_choice("--level", "words tags", "Unit to order.  [default: words; tags with --grammar]"),
    create_flag("--errors", "List misordered utterances with the predicted order."),
    create_integer(
        "--limit", 0, f"Errors per result; 0 is all.  [default: {_DEFAULT_ERROR_LIMIT}]"
    ),
]


_BIGSPA_PREPARATION = [option for option in PREPARATION if option is not LEVEL]


@group.command("bigspa", params=[*_BIGSPA, JOBS, SCHEDULER, *_BIGSPA_PREPARATION], has_plots=True)
def run_bigspa(errors: bool, limit: int | None, **options: Any) -> Any:
    """Score learners and grammars on ordering bags of words.

    This is the BIG–SPA task of Chang, Lieven & Tomasello (2008). --level words works in any
    language, needs no tagger and uses every speaker. The cleaning and tagging options apply to
    --level tags.
    """
    error_limit = (_DEFAULT_ERROR_LIMIT if errors else 0) if limit is None else limit or None
    corpora = [*options.pop("corpus"), *options.pop("more_corpora")]
    return satzbau.bigspa(list(map(Path, corpora)), errors=error_limit, **options)
