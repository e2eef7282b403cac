"""Applying the rewrite rules of a word list to all tokens of a corpus."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from satzbau.core.arrays import Ints, Mask, compute_offsets, take_runs
from satzbau.core.corpora import Column, Corpus
from satzbau.core.tagging.columns import count_per_utterance, normalise_terminator
from satzbau.core.tagging.matching import Matcher, insert_boundaries
from satzbau.core.tagging.wordlists import RewriteRule, fold_word


def rewrite_words(corpus: Corpus, rules: Sequence[RewriteRule]) -> tuple[Corpus, Mask]:
    """Rewrite each token by the first matching rule; also return a mask of changed utterances.

    All rules match against the original words. A replacement inherits the original word's tag.
    """
    # In the stream, the boundary after a question is `?` and every other boundary is `$`.
    boundaries = corpus.offsets + np.arange(len(corpus) + 1)
    stream = insert_boundaries(corpus.words.map(fold_word), corpus.offsets, "$")
    is_question = corpus.terminator.mask(lambda mark: normalise_terminator(mark) == "?")
    stream.codes[boundaries[1:]] += is_question
    matcher = Matcher({"word": replace(stream, values=(*stream.values, "?"))}, boundaries)
    # After the first word, a capital marks a noun or a name, which no rule changes: `das Ei`.
    is_capitalised = corpus.words.mask(lambda word: word[:1].isupper())
    is_available = np.insert(~is_capitalised, corpus.offsets, False)
    is_available[boundaries[:-1] + 1] = True

    outputs: list[tuple[str, ...]] = [(word,) for word in corpus.words.values]
    output_ids = corpus.words.codes.astype(np.intp)
    changed = np.zeros(len(output_ids), bool)
    for rule in rules:
        positions = matcher.find_tokens(rule.pattern.target)
        positions = matcher.filter_by_context(rule.pattern, positions[is_available[positions]])
        if not len(positions):
            continue
        is_available[positions] = False
        tokens = positions - boundaries.searchsorted(positions)
        codes, inverse = np.unique(corpus.words.codes[tokens], return_inverse=True)
        new_outputs = [_build_replacement(corpus.words.values[code], rule) for code in codes]
        differs = np.array([outputs[c] != new for c, new in zip(codes, new_outputs, strict=True)])
        changed[tokens], output_ids[tokens] = differs[inverse], len(outputs) + inverse
        outputs += new_outputs
    if changed.any():
        return _expand_tokens(corpus, outputs, output_ids), count_per_utterance(corpus, changed) > 0
    return corpus, np.zeros(len(corpus), bool)


def _build_replacement(word: str, rule: RewriteRule) -> tuple[str, ...]:
    stem = word[: len(word) - rule.suffix_length]
    words = [part.replace("*", stem) for part in rule.replacement]
    if words and word[0].isupper():
        words[0] = words[0][:1].upper() + words[0][1:]
    return tuple(filter(None, words))


def _expand_tokens(corpus: Corpus, outputs: list[tuple[str, ...]], output_ids: Ints) -> Corpus:
    """Return the corpus with token `i` replaced by the words `outputs[output_ids[i]]`."""
    words = Column.from_strings(word for output in outputs for word in output)
    sizes = np.fromiter(map(len, outputs), np.intp, len(outputs))
    starts, rows = take_runs(compute_offsets(sizes), output_ids)
    tokens = np.repeat(np.arange(len(output_ids)), sizes[output_ids])
    return replace(corpus.take_tokens(starts[corpus.offsets], tokens), words=words.take(rows))
