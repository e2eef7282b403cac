"""Estimates for the strata, the corpus and the grammar, computed from the pooled answers."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from satzbau.audit.intervals import Rate, estimate_rate, estimate_stratified_total
from satzbau.audit.pooling import JudgedString, PooledSample
from satzbau.audit.questions import QUESTIONS, Answers
from satzbau.audit.row_key import Population
from satzbau.core import grammars, pcfg
from satzbau.inputs import Tagged, TerminalMapping, match_classes, to_strings

CAUSES = {
    "grammar": "the grammar rejects a possible tag string",
    "tagger": "wrong tags make the tag string impossible",
    "speaker": "the utterance itself is ungrammatical",
    "unclear": "the judge's answers contradict each other",
}


class Stratum(NamedTuple):
    """Answer rates of one stratum, which has `size` distinct strings, `sampled` in the sheets."""

    size: int
    sampled: int
    grammatical: Rate
    tagged_correctly: Rate
    tags_possible: Rate


class PaperRow(NamedTuple):
    """A row of the paper's Table 1. `bound` is the upper limit of the grammar's error rate."""

    bound: float
    grammatical: float
    ungrammatical: float


class PaperTable(NamedTuple):
    parsed: PaperRow
    unparsed: PaperRow


class UngrammaticalTotal(NamedTuple):
    """The number of ungrammatical tag strings. `share_of_utterances` counts each string once."""

    strings: float
    low: float | None
    high: float | None
    share_of_distinct: float
    share_of_utterances: float


class MisclassifiedString(NamedTuple):
    """A misclassified string. `mended` says if the current grammar fixes it; None without one."""

    tags: tuple[str, ...]
    occurrences: int
    suite_line: str
    mended: bool | None


def estimate_stratum(pool: PooledSample, parsed: bool) -> Stratum:
    strings = pool.get_stratum(parsed)
    size = pool.population.parsed if parsed else pool.population.unparsed
    shares = ([string.compute_yes_share(question) for string in strings] for question in QUESTIONS)
    rates = (estimate_rate([x for x in values if x is not None], size) for values in shares)
    return Stratum(size, len(strings), *rates)


def compute_paper_table(parsed: Stratum, unparsed: Stratum) -> PaperTable:
    accepted = _compute_error_limit(parsed, parsed.tags_possible.complement())
    rejected = _compute_error_limit(unparsed, unparsed.tags_possible)
    return PaperTable(
        PaperRow(accepted, (1 - accepted) * parsed.size, accepted * parsed.size),
        PaperRow(rejected, rejected * unparsed.size, (1 - rejected) * unparsed.size),
    )


def _compute_error_limit(stratum: Stratum, errors: Rate) -> float:
    """Return the upper limit of `errors`, rounded to two decimals as in the paper."""
    if errors.judged == stratum.size:
        return errors.rate if stratum.size else 0.0
    return round(errors.high, 2)


def compute_paper_total(table: PaperTable, population: Population) -> UngrammaticalTotal:
    total = table.parsed.ungrammatical + table.unparsed.ungrammatical
    return UngrammaticalTotal(total, None, None, *_compute_shares(total, population))


def estimate_total(strata: Sequence[Stratum], population: Population) -> UngrammaticalTotal:
    estimate = estimate_stratified_total([(s.size, s.tags_possible.complement()) for s in strata])
    return UngrammaticalTotal(*estimate, *_compute_shares(estimate.strings, population))


def _compute_shares(strings: float, population: Population) -> tuple[float, float]:
    return strings / (population.parsed + population.unparsed), strings / population.utterances


def classify_failure(answers: Answers) -> str:
    """Return the key of `CAUSES` for an unparsed string with all three answers."""
    if answers.tags_possible:
        return "grammar"
    if not answers.grammatical:
        return "speaker"
    return "unclear" if answers.tagged_correctly else "tagger"


def attribute_failures(pool: PooledSample) -> dict[str, Rate]:
    """Return each cause's share of the unparsed strings; empty if no row has all three answers."""
    causes = [
        [classify_failure(row.answers) for row in string.rows if None not in row.answers]
        for string in pool.get_stratum(parsed=False)
    ]
    causes = [values for values in causes if values]
    shares = {cause: [fmean(c == cause for c in values) for values in causes] for cause in CAUSES}
    size = pool.population.unparsed
    return {cause: estimate_rate(shares[cause], size) for cause in CAUSES} if causes else {}


def find_misclassified(
    pool: PooledSample, grammar: grammars.Grammar | None
) -> dict[str, list[MisclassifiedString]]:
    """Classify the grammar's errors on strings with unanimous answers, most frequent first.

    `broken` lists the strings that were correct at sampling time and that `grammar` misclassifies.
    """
    unanimous = [s for s in pool.strings if s.compute_yes_share("tags_possible") in (0, 1)]
    unanimous.sort(key=lambda string: (-string.item.occurrences, len(string.item.tags)))
    parses_now: list[bool | None] = [None] * len(unanimous)
    if grammar and unanimous:
        mapping = TerminalMapping(grammar)
        rows = [Tagged(list(s.item.tags), list(s.item.words)) for s in unanimous]
        strings = to_strings(mapping.build_corpus(rows))
        matched = match_classes(grammar, strings.symbols, mapping.tagset)
        parses_now = pcfg.recognise(matched, strings).tolist()
    errors: dict[str, list[MisclassifiedString]] = {"missed": [], "accepted": [], "broken": []}
    for string, parses in zip(unanimous, parses_now, strict=True):
        item, possible = string.item, bool(string.compute_yes_share("tags_possible"))
        is_correct = None if parses is None else parses == possible
        suite_line = _format_suite_line(string, possible)
        entry = MisclassifiedString(item.tags, item.occurrences, suite_line, is_correct)
        if item.parsed != possible:
            errors["missed" if possible else "accepted"].append(entry)
        elif is_correct is False:
            errors["broken"].append(entry)
    return errors


def _format_suite_line(string: JudgedString, possible: bool) -> str:
    """Format a suite item, with words only if an utterance exemplifies the verdict `possible`."""
    examples = (row.item.words for row in string.rows if row.answers == (possible, True, possible))
    return grammars.format_suite_item(next(examples, string.item.tags), string.item.tags, possible)


def iter_disputed(pool: PooledSample) -> Iterator[tuple[str, ...]]:
    """Yield the tag strings whose `tags_possible` answers disagree."""
    for string in pool.strings:
        if string.compute_yes_share("tags_possible") not in (None, 0, 1):
            yield string.item.tags
