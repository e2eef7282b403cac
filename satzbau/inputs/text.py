"""Convert typed sentences to a corpus."""

import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from satzbau.core import InputError, suggest, tagging
from satzbau.core.corpora import Column, Corpus
from satzbau.core.grammars import Grammar
from satzbau.core.tagging import Preparation
from satzbau.inputs.terminal_mapping import Tagged, TerminalMapping


def read_typed_text(
    texts: Sequence[str], grammar: Grammar, preparation: Preparation, *, as_tags: bool
) -> Corpus:
    """Return a corpus with one tagged utterance per text.

    Args:
        texts: Each consists of tags, of word/TAG pairs, or of words, which are tagged.
        grammar: Determines which tags are valid.
        preparation: The settings for tagging words.
        as_tags: Read every text as tags, without detection.
    """
    mapping = TerminalMapping(grammar, preparation)
    utterances = [_parse_tagged_text(text, mapping, as_tags) for text in texts]
    untagged = [text for text, row in zip(texts, utterances, strict=True) if row is None]
    tagged = iter(mapping.tag_texts(untagged, preparation) if untagged else ())
    corpus = mapping.build_corpus([row or next(tagged) for row in utterances])
    return replace(corpus, text=Column.from_strings(texts))


def get_split_notes(corpus: Corpus, grammar: Grammar) -> list[str]:
    """Return a note for each word in `corpus` that `grammar` can parse only with --split."""
    pairs = ((corpus.words[i].lower(), corpus.tags[i]) for i in range(len(corpus.words)))
    return [
        f"{grammar.name} has the terminal {tag}_{word}. Add --split {word} to use it."
        for word, tag in pairs
        if f"{tag}_{word}" in grammar.tags and tag not in grammar.tags
    ]


def _parse_tagged_text(text: str, mapping: TerminalMapping, as_tags: bool) -> Tagged | None:
    """Return the words and tags of `text`, or None if it needs a tagger."""
    tokens = [
        token if token in mapping.known else unicodedata.normalize("NFC", token)
        for token in text.split()
    ]
    if mapping.is_stts and tokens and not as_tags and not _is_tagged(tokens, mapping):
        return None
    string = mapping.read(tokens)
    if string is None and not mapping.is_stts and not as_tags:
        return None
    string = string or Tagged(tokens)
    for tag in string.tags:
        if not mapping.is_known(tag):
            remedy = suggest(tag, mapping.known) or "No rule has it as a terminal."
            if mapping.has_tagger and not tag.isupper():
                remedy += " Give every word its tag, or give plain words without --tags."
            elif tagging.are_clause_terminals(mapping.used) and not tag.isupper():
                remedy = "Label each constituent, as in we/S read/FM the_book/O, or use --corpus."
            raise InputError(f"unknown tag {tag}", remedy, code="unknown-tag", text=text)
    return string


def _is_tagged(tokens: Sequence[str], mapping: TerminalMapping) -> bool:
    """Distinguish tags with a typo (`NN FOO`) from words (`das ist ART`)."""
    bare = (mapping.strip_readings(token)[0] for token in tokens)
    parts = [token.rpartition("/") for token in bare if any(map(str.isalpha, token))]
    known = [word for word, _, tag in parts if tag in mapping.known]
    unknown = [tag for _, _, tag in parts if tag not in mapping.known]
    return any(known) or (bool(known) and all(map(str.isupper, unknown)))
