"""The commands for writing and debugging a grammar."""

from contextlib import suppress
from typing import Any

import click

import satzbau
from satzbau.cli.command_class import FORCE, Command, ResultGroup
from satzbau.cli.options import (
    BY,
    CORPUS,
    GRAMMAR,
    JOBS,
    JSON,
    PREPARATION,
    SEED,
    create_choice,
    create_corpus_option,
    create_flag,
    create_integer,
    create_option,
    create_repeatable,
)
from satzbau.cli.output import print_notes, print_result, print_text
from satzbau.cli.progress_display import show_progress
from satzbau.cli.subcommands import audit

group = ResultGroup()

_TREE_FORMATS = ("brackets", "svg", "latex")
_TRAIN = create_corpus_option("--train", "First fit the rule probabilities to this corpus.")
_GRAMMAR_AND_SUITE = (
    click.Argument(["name"], metavar="[G]", required=False),
    create_option("--grammar -g", "G", "Alternative to the argument G."),
    create_option("--suite", "FILE", "Test suite.  [default: G.suite and those of G's includes]"),
)


def _create_show_option(default: int, items: str) -> click.Option:
    return create_option("--show", "N", f"Print N {items}.", default=default)


def _select_grammar(argument: str | None, option: str | None) -> str:
    if (argument is None) == (option is None):
        command_path = click.get_current_context().command_path
        raise click.UsageError(f"Name one grammar, as in: {command_path} my.cfg")
    return argument or option or ""


@group.command("check", params=[*_GRAMMAR_AND_SUITE, _TRAIN, *PREPARATION])
def run_check(name: str | None, grammar: str | None, **options: Any) -> Any:
    """Validate a grammar and run its test suite.

    G is a shipped grammar name or a file path. The exit code is 1 if the grammar has a defect or a
    test item fails. The cleaning and tagging options apply to items that are untagged German.
    """
    return satzbau.check(_select_grammar(name, grammar), **options)


_PARSE = [
    click.Argument(["words"], nargs=-1, metavar="[TEXT]"),
    create_corpus_option("--corpus -c", "Parse this file, directory or zip instead of TEXT."),
    create_flag("--tags", "Read TEXT as tags instead of German words."),
    create_option("-k", "K", "Number of most probable trees per sentence.", default=1),
    create_option("--show", "N", "Print N sentences of a corpus.  [default: 5]", type=int),
    create_choice(
        "--format output_format",
        "text brackets svg latex csv",
        "Tree format; brackets and csv print all sentences.",
    ),
]


@group.command("parse", cls=Command, params=[GRAMMAR, JSON, *_PARSE, _TRAIN, *PREPARATION])
def run_parse(words: list[str], as_json: bool, output_format: str | None, **options: Any) -> None:
    """Print a sentence's best trees, or diagnose why it has none."""
    if as_json and output_format:
        raise click.UsageError("--json cannot be combined with --format.")
    text = " ".join(words) if words else None
    with show_progress() as progress:
        result = satzbau.parse(text=text, progress=progress, **options)
    if output_format in _TREE_FORMATS:
        print_text(getattr(result, f"to_{output_format}")() + "\n")
        print_notes(result)
    else:
        print_result(result, "json" if as_json else output_format or "text")


_SEARCH = [
    click.Argument(["terms"], nargs=-1, metavar="[PATTERN]"),
    create_option("--grammar -g", "G", "Show which matches this grammar parses."),
    create_flag("--parsed", "Select only utterances that the grammar parses."),
    create_flag("--failed", "Select only utterances that the grammar does not parse."),
    create_repeatable("--rule", "RULE", "Require in a parse: 'NP -> ART NN', NP or FILE:LINE."),
    create_option("--unless", "PATTERN", "Do not find utterances that also match this."),
    create_option("--among", "PATTERN", "Search and count only the utterances that match this."),
    BY,
    _create_show_option(20, "matches"),
]


@group.command("search", params=[CORPUS, *_SEARCH, SEED, *PREPARATION], has_plots=True)
def run_search(terms: list[str], parsed: bool, failed: bool, **options: Any) -> Any:
    """Find utterances by words, tags, parse status or grammar rules.

    \b
    Put PATTERN in single quotes: 'weil ... V*FIN $'
      weil  KOUS  das/PDS   a word, a tag, a word with its tag
      V*FIN  geh*           * matches any characters
      _  ...                any one word, any number of words
      ADV|nicht  !NN        alternatives, negation
      ART?  ADJA*  ADV+     optional or repeated, as in a grammar
      ^  $                  start and end of the utterance
    """
    if parsed and failed:
        raise click.UsageError("--parsed cannot be combined with --failed.")
    return satzbau.search(" ".join(terms), parsed=parsed if parsed or failed else None, **options)


_COVERAGE = [
    BY,
    create_repeatable(
        "--move", "TAG", "Tag to move to test overgeneration.  [default: finite verbs]"
    ),
    _create_show_option(10, "rules per list"),
]


@group.command("coverage", params=[GRAMMAR, CORPUS, *_COVERAGE, SEED, *PREPARATION], has_plots=True)
def run_coverage(**options: Any) -> Any:
    """Measure coverage, overgeneration, ambiguity and rule usage."""
    return satzbau.coverage(**options)


_TOP = create_option("--top", "N", "Number of entries per list.", default=5)


@group.command("explain", params=[GRAMMAR, CORPUS, _TOP, SEED, JOBS, *PREPARATION])
def run_explain(**options: Any) -> Any:
    """Diagnose parse failures; propose tag corrections and rules."""
    return satzbau.explain(**options)


_CHANGES = "gained and N lost strings"
_DIFF = [click.Argument(["old"]), click.Argument(["new"]), _create_show_option(5, _CHANGES)]


@group.command("diff", params=[CORPUS, *_DIFF, SEED, *PREPARATION])
def run_diff(**options: Any) -> Any:
    """Compare two versions of a grammar: rules, coverage and scores.

    OLD and NEW are shipped names, files, or files in a git revision, such as HEAD~1:my.cfg.
    """
    return satzbau.diff(**options)


_GENERATE = [
    create_integer("-n", 0, "Number of samples.", default=10),
    create_integer("--unseen", 0, "Number of most probable strings not in the corpus.", default=10),
    create_integer("--min-length", 0, "Minimum length in words.  [default: as in the corpus]"),
    create_integer("--max-length", 0, "Maximum length in words.  [default: 30]"),
]


@group.command("generate", params=[GRAMMAR, CORPUS, *_GENERATE, SEED, *PREPARATION])
def run_generate(**options: Any) -> Any:
    """Sample strings from a trained grammar to inspect overgeneration."""
    return satzbau.generate(**options)


_WATCH = [*_GRAMMAR_AND_SUITE, CORPUS, _create_show_option(3, _CHANGES), SEED]


@group.command("watch", cls=Command, params=[*_WATCH, *PREPARATION, JSON])
def run_watch(name: str | None, grammar: str | None, as_json: bool, **options: Any) -> None:
    """Check a grammar on each save, and show the change in coverage.

    Scores and a proposed fix follow. Included files, the test suite, word lists and corrections
    are watched too. Press Ctrl-C to exit.
    """
    with suppress(KeyboardInterrupt):
        with show_progress() as progress:
            events = satzbau.watch(_select_grammar(name, grammar), progress=progress, **options)
        for event in events:
            print_result(event, "json" if as_json else "text")
            if not as_json:
                click.echo()


_EXPORT = [
    create_choice("--to", "nltk lark io", "Target notation.", required=True),
    create_option("--out -o", "FILE", "Output file.  [default: standard output]"),
    FORCE,
]


@group.command("export", params=[GRAMMAR, *_EXPORT, _TRAIN, *PREPARATION])
def run_export(**options: Any) -> Any:
    """Convert a grammar to the notation of NLTK, lark or io."""
    return satzbau.export(**options)


group.add_command(audit.group)
