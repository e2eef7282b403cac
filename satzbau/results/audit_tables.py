"""The tables of an audit report."""

from collections.abc import Mapping, Sequence

from satzbau.audit.estimates import CAUSES, PaperTable, Stratum, UngrammaticalTotal
from satzbau.audit.intervals import Rate
from satzbau.audit.pooling import Agreement
from satzbau.audit.questions import QUESTIONS
from satzbau.rendering import Field, Table

_LABELS = {
    "grammatical": "utterance grammatical",
    "tagged_correctly": "tagged correctly",
    "tags_possible": "tag string possible",
}
_SHARE = (Field("judged", ",d"), Field("share", ".1%"))
_INTERVAL = (Field("from", ".1%", "95% interval"), Field("to", ".1%", "95% interval"))


def build_rates_table(parsed: Stratum, unparsed: Stratum) -> Table:
    return Table(
        "rates",
        "The answers",
        [Field("strings"), Field("question"), Field("yes", ",g"), *_SHARE, *_INTERVAL],
        [
            (name, _LABELS[question], *rate)
            for name, stratum in (("parsed", parsed), ("not parsed", unparsed))
            for question in QUESTIONS
            if (rate := getattr(stratum, question)).judged
        ],
        "Clopper–Pearson intervals. A stratum that is judged whole has no sampling error.",
    )


def build_paper_table(table: PaperTable) -> Table:
    count_fields = (Field(name, ",.0f", "tag strings") for name in ("grammatical", "ungrammatical"))
    return Table(
        "table1",
        "Table 1 of Heuser & Tsvilodub, for this corpus",
        [Field("strings"), Field("error bound", ".2f"), *count_fields],
        [("parsed", *table.parsed), ("not parsed", *table.unparsed)],
        "The grammar's errors in each stratum are set to the upper end of their interval.",
    )


def build_totals_table(estimate: UngrammaticalTotal, paper: UngrammaticalTotal) -> Table:
    return Table(
        "estimate",
        "Ungrammatical tag strings in the corpus",
        [
            *(Field("method"), Field("strings", ",.0f")),
            *(Field(end, ",.0f", "95% interval") for end in ("from", "to")),
            *(Field(denominator, ".2%", "share of") for denominator in ("distinct", "utterances")),
        ],
        [("stratified estimate", *estimate), ("sum of Table 1", *paper)],
        "The strata's intervals are combined by MOVER. The sum of Table 1 is neither an estimate "
        "nor a bound.\n"
        "The share of the utterances counts each string once, and so errs on the low side.",
    )


def build_causes_table(cause_rates: Mapping[str, Rate], unparsed: int) -> Table:
    fields = [Field("blame"), Field("when"), Field("rows", ",g"), *_SHARE, *_INTERVAL]
    rows = [
        (cause, CAUSES[cause], *rate, rate.rate * unparsed)
        for cause, rate in cause_rates.items()
        if rate.hits or cause != "unclear"
    ]
    return Table("blame", "Why strings have no parse", [*fields, Field("strings", ",.0f")], rows)


def build_agreement_table(agreements: Sequence[Agreement]) -> Table:
    return Table(
        "agreement",
        "Agreement between judges",
        [
            *(Field("first sheet"), Field("second sheet"), Field("question")),
            *(Field("rows", ",d"), Field("agreed", ",d"), Field("Cohen's kappa", ".2f")),
        ],
        [(str(a), str(b), _LABELS[question], *rest) for a, b, question, *rest in agreements],
        "In the rates, a string counts once, by the share of its judges who said yes.",
    )
