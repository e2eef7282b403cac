"""Write a CoNLL-U corpus of any size whose strings are mostly new.

    python benchmarks/large_corpus.py CORPUS UTTERANCES OUT.conllu

Each utterance is the start of one real utterance and the end of another, joined at a tag that both
have, so that every tag bigram is attested.
"""

import sys
from pathlib import Path

import numpy as np

import satzbau
from satzbau.core import corpora
from satzbau.core.arrays import compute_offsets, concatenate_ranges


def splice_utterances(corpus: satzbau.Corpus, size: int) -> satzbau.Corpus:
    rng, tags, offsets = np.random.default_rng(0), corpus.tags.codes, corpus.offsets
    first = rng.integers(len(corpus), size=size)
    prefix_ends = offsets[first] + rng.integers(corpus.lengths[first])
    by_tag, frequency = tags.argsort(kind="stable"), np.bincount(tags)
    suffix_starts = by_tag[
        compute_offsets(frequency)[tags[prefix_ends]] + rng.integers(frequency[tags[prefix_ends]])
    ]
    starts = np.column_stack([offsets[first], suffix_starts])
    lengths = (
        np.column_stack([prefix_ends, offsets[offsets.searchsorted(suffix_starts, "right")]])
        - starts
    )
    tokens = concatenate_ranges(starts.ravel(), lengths.ravel())
    return satzbau.Corpus.from_words(
        compute_offsets(lengths.sum(axis=1)),
        corpus.words.take(tokens),
        tags=corpus.tags.take(tokens),
    )


if __name__ == "__main__":
    source, size, out = sys.argv[1:]
    large = splice_utterances(satzbau.load_corpus(source).corpus, int(size))
    corpora.write_conllu(large, Path(out), header={})
