"""The report sections on the corpus and on each grammar's coverage of it."""

from collections.abc import Iterator

import numpy as np

from satzbau.analysis.overgeneration import MAX_PROBE_LENGTH, MIN_PROBE_LENGTH
from satzbau.core.corpora import Corpus
from satzbau.core.tagging import Provenance, Tagset
from satzbau.core.textio import format_count, join_names
from satzbau.rendering import Block, Field, Table, Text
from satzbau.results.brackets import build_bracket_table
from satzbau.results.coverage import CoverageResult, build_length_plot
from satzbau.results.prepare import build_funnel_table
from satzbau.results.report.section import CollapsibleBlock, ReportContext, Section

_EXAMPLE_WORDS_PER_TAG = 3
_TAGGER_NOTES = {
    "hanta": "The tags were given automatically, by HanTa, and some are wrong.",
    "stanza": "The tags were given automatically, by stanza, and some are wrong.",
    "ud": "The tags were converted from the corpus's own analysis.",
}


def build_corpus_section(context: ReportContext) -> Section:
    """Lay out the size of the corpus, its preparation steps and its tags."""
    prepared, size = context.corpus, context.posterior.corpus
    lead = (
        "A grammar sees each utterance as a string of tags, one for each word; in most corpora "
        "they are parts of speech. Utterances with the same tags in the same order are one "
        "distinct string, counted as often as it occurs."
    )
    read_count = format_count(prepared.funnel.read, "utterance")
    given = f"{size.utterances:,} of {read_count}: {format_count(size.words, 'word')}"
    if prepared.level == "clauses":
        lead = (
            "A grammar sees each finite clause as a string of tags, one for each constituent, such "
            "as the subject or the object. Below, a clause counts as an utterance and a "
            "constituent as a word. Clauses with the same tags in order are one distinct string."
        )
        given = f"{format_count(size.utterances, 'clause')} from {prepared.funnel.kept:,} of "
        given += f"{read_count}: {format_count(size.words, 'constituent')}"
    summary = (
        f"The grammars are given {given}, in {format_count(size.distinct, 'distinct string')}."
    )
    blocks: list[Block | CollapsibleBlock] = [Text(summary, "strong")]
    blocks.append(Text(" ".join(_describe_provenance(prepared.provenance))))
    if prepared.funnel.steps:
        lead += " The table follows the utterances through each step of selection and cleaning."
        blocks.append(build_funnel_table(prepared.funnel))
    elif prepared.provenance.is_complete:
        blocks.append(Text("The corpus is used as it is, so no step changed or dropped anything."))
    if tags := _build_tag_table(prepared.corpus, prepared.tagset):
        blocks.append(CollapsibleBlock("What the tags mean", [tags]))
    return Section("corpus", "The corpus", lead, blocks)


def _describe_provenance(provenance: Provenance) -> Iterator[str]:
    """Yield sentences on the tagger, the settings and the prepared files."""
    taggers = provenance.tagger.split("+")
    if len(taggers) > 1:
        yield f"The files were tagged in different ways: {join_names(taggers)}."
    else:
        yield _TAGGER_NOTES.get(provenance.tagger, "The tags are those in the corpus's files.")
    if provenance.generators:
        yield f"The corpus was prepared with {join_names(provenance.generators)}."
    if values := provenance.properties | provenance.settings:
        yield f"Settings: {'; '.join(f'{name} = {value}' for name, value in values.items())}."
    if provenance.is_edited:
        yield "A prepared file was edited after it was written."
    if not provenance.is_complete:
        yield (
            "A prepared file does not record its settings or what was dropped from its sources, "
            "so the counts start from that file. Preparing the sources again records them."
        )


def build_coverage_section(context: ReportContext) -> Section:
    """Lay out each grammar's coverage, ambiguity and overgeneration."""
    results = context.coverages
    lead = (
        "A grammar parses an utterance if its rules give it at least one tree. Parsing much is no "
        "merit by itself, since a grammar that accepts anything parses everything. So the table "
        "also shows how often each one accepts utterances whose word order was permuted: there, "
        "lower is better."
    )
    blocks: list[Block] = [Text("No grammar parses any utterance of this corpus.", "strong")]
    if any(result.parsed for result in results):
        blocks = [context.posterior.plots["coverage"], _build_coverage_table(results)]
        if len(results[0].lengths) > 1:
            blocks.append(build_length_plot({result.name: result.lengths for result in results}))
        if brackets := {result.name: result.brackets for result in results if result.brackets}:
            explanation = (
                "This corpus has trees. Precision is the share of the phrases in a grammar's best "
                "parses that are in those trees, and recall the share of the trees' phrases that "
                "it finds. Unlabelled figures ignore the names of the phrases."
            )
            blocks += [Text(explanation), build_bracket_table(brackets)]
    return Section("coverage", "How much each grammar parses", lead, blocks)


def _build_coverage_table(results: list[CoverageResult]) -> Table:
    fields = [
        Field("grammar"),
        *(Field(header, ",d", "parsed") for header in ("utterances", "distinct")),
        Field("ambiguous", ".1%", "parsed"),
        *(Field(header, ".1%", "accepted when") for header in ("shuffled", "verb moved")),
    ]
    rows = [
        (
            *(result.name, result.parsed, result.parsed_distinct),
            result.ambiguity.ambiguous / result.parsed if result.parsed else None,
            *(result.shuffles_accepted, result.moves_accepted),
        )
        for result in results
    ]
    note = (
        "Ambiguous: the parsed utterances with more than one tree. Shuffled: all words in random "
        "order. Verb moved: one finite verb put elsewhere, in a string that the grammar parses. "
        f"Both are tried on the distinct strings of {MIN_PROBE_LENGTH} to {MAX_PROBE_LENGTH} "
        "words, and some of the results are grammatical by chance."
    )
    if any(None in row for row in rows):
        note += " A dash means that there was nothing to try."
    return Table("coverage", "Coverage and overgeneration", fields, rows, note)


def _build_tag_table(corpus: Corpus, tagset: Tagset) -> Table | None:
    """Tabulate the tags with their most frequent words; None if the terminals are words."""
    tags, words = corpus.tags, corpus.words
    if tags.mask(tagset.descriptions.__contains__).mean() < 0.5:
        return None
    if not corpus.has_words and not any(tagset.descriptions.values()):
        return None
    rows = []
    for tag, meaning in tagset.descriptions.items():
        counts = np.bincount(words.codes[tags.mask(tag.__eq__)])
        word_ids = np.argsort(-counts, kind="stable")[:_EXAMPLE_WORDS_PER_TAG]
        if examples := ", ".join(words.values[i] for i in word_ids if counts[i]):
            rows.append((tag, meaning, int(counts.sum()), "" if examples == tag else examples))
    fields = [Field("tag"), Field("meaning"), Field("words", ",d")]
    if any(row[-1] for row in rows):
        fields.append(Field("commonest"))
    note = f"The terminals are {tagset.title}."
    return Table("tags", "", fields, [row[: len(fields)] for row in rows], note)
