"""Notes on mismatches between grammars and a corpus."""

from collections.abc import Sequence

import numpy as np

from satzbau.core import grammars
from satzbau.core.grammars import Grammar
from satzbau.core.textio import format_count
from satzbau.inputs.corpus import PreparedCorpus
lazy from satzbau.core.tagging import Funnel

_MAX_LISTED = 6


def get_grammar_notes(compared: Sequence[Grammar], corpus: PreparedCorpus) -> tuple[str, ...]:
    """Return the warnings of the `compared` grammars, and notes on terminals unknown to them."""
    strings = corpus.strings
    frequency = np.bincount(strings.tokens, strings.counts.repeat(strings.lengths))
    symbols = (strings.symbols[i] for i in np.argsort(-frequency, kind="stable"))
    by_frequency = list(dict.fromkeys(map(grammars.get_class_tag, symbols)))
    names_by_unknown: dict[tuple[str, ...], list[str]] = {}
    for grammar in compared:
        known = {*grammar.tags, *grammar.declared_terminals}
        known.update(map(grammars.get_class_tag, grammar.terminals))
        if unknown := tuple(name for name in by_frequency if name not in known):
            names_by_unknown.setdefault(unknown, []).append(grammar.name)
    notes = [warning for grammar in compared for warning in grammars.get_warnings(grammar)]
    for unknown, names in names_by_unknown.items():
        suffix = f" and {len(unknown) - _MAX_LISTED:,} more" if unknown[_MAX_LISTED:] else ""
        notes.append(
            f"Unknown to {', '.join(names)}: {' '.join(unknown[:_MAX_LISTED])}{suffix}. "
            "A string with an unknown terminal has no parse."
        )
    words, tags = set(corpus.corpus.words.values), set(corpus.corpus.tags.values)
    for grammar in compared:
        if corpus.tagset.name != "words" and len(words.intersection(grammar.tags)) > len(
            tags.intersection(grammar.tags)
        ):
            notes.append(
                f"The terminals of {grammar.name} are words, but it is given the corpus's tags. "
                "To parse the words, pass --tagset words."
            )
    return tuple(dict.fromkeys(notes))


def format_no_parse_note(grammar: Grammar) -> str:
    """Return the note for a `grammar` that parses no string of its training corpus."""
    return f"{grammar.name} parses nothing in this corpus, so its probabilities stay uniform."


def get_dropped_notes(funnel: Funnel) -> tuple[str, ...]:
    """Return a note on the utterances that `funnel` counts as dropped, if there are any."""
    reasons = ", ".join(f"{reason} {count:,}" for reason, count in funnel.dropped.items())
    counts = f"{funnel.read - funnel.kept:,} of {format_count(funnel.read, 'utterance')}"
    return (f"Left out: {counts} ({reasons}). See --role and --no-clean.",) if reasons else ()
