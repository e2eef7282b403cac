"""Parsed utterances, with lazily computed trees and diagnoses."""

import math
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

import numpy as np

from satzbau.analysis.feature_clashes import Clash
from satzbau.analysis.parse_failure import Diagnoser, Diagnosis
from satzbau.core import LazySequence, textio
from satzbau.core.arrays import Floats, Ints
from satzbau.core.corpora import Corpus
from satzbau.core.pcfg import Forest, Tree
from satzbau.core.textio import ParseCount, format_parse_count, to_parse_count
from satzbau.inputs import TerminalMapping
from satzbau.rendering import Block, Result, Text
from satzbau.rendering.trees import ParseTree

_INITIAL_BATCH_SIZE, _MAX_SHOWN_TAGS, _MAX_SHOWN_NAMES = 64, 24, 4


class Sentence(Result):
    """One utterance with its parse results.

    Attributes:
        age: The target child's, in months; None if it is unknown.
        words: None if the utterance was given as bare terminals.
        parses: The exact number, or `"infinite"`.
        log_probability: The string's, summed over its parses; None if the probability is 0.
    """

    def __init__(self, parent: Sentences, utterance: int) -> None:
        self._parent, self._utterance = parent, utterance
        corpus, string = parent.corpus, parent.string_ids[utterance]
        self.file, self.line = corpus.file[utterance], int(corpus.line[utterance])
        self.speaker, self.age = corpus.speaker[utterance], corpus.get_age(utterance)
        self.tags = corpus.tags_of(utterance)
        words = corpus.words_of(utterance) if parent.has_words else self.tags
        self.words = None if words == self.tags else words
        self.parses: ParseCount = to_parse_count(parent.counts[string])
        log_probability = float(parent.log_probabilities[string])
        self.log_probability = log_probability if math.isfinite(log_probability) else None

    @property
    def trees(self) -> list[ParseTree]:
        """The k most probable trees, best first."""
        trees = self._parent.find_trees(self._utterance) if self.parses else []
        return [ParseTree(tree, self.words) for tree in trees]

    @property
    def tree(self) -> ParseTree | None:
        return self.trees[0] if self.parses else None

    @property
    def failure(self) -> str | None:
        """`no parse`, or `unknown tag X`; None if there is a parse."""
        if self.parses:
            return None
        unknown = (tag for tag in self.tags if not self._parent.mapping.is_known(tag))
        return next((f"unknown tag {tag}" for tag in unknown), "no parse")

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        return None if self.parses else self._parent.diagnose_utterance(self._utterance)

    def to_dict(self) -> dict[str, Any]:
        trees = self.trees
        entry: dict[str, Any] = {
            "parses": self.parses,
            "log_probability": self.log_probability,
            "tree": str(trees[0]) if trees else None,
            "words": self.words,
            "tags": self.tags,
            "failure": self.failure,
        }
        if self.file:
            entry |= {
                "file": self.file,
                "line": self.line,
                "speaker": self.speaker,
                "age": self.age,
            }
        if self._parent.k > 1:
            entry["trees"] = [
                {"tree": str(tree), "log_probability": p if math.isfinite(p) else None}
                for tree in trees
                for p in [tree.log_probability]
            ]
        return entry

    def iter_blocks(self) -> Iterator[Block]:
        words = self.words or self.tags
        tokens = textio.format_tagged_tokens(words, self.tags)
        location = textio.format_location(self.file, self.line)
        heading = f"{location}  {' '.join(tokens) or '(no words)'}".strip()
        if self.diagnosis:
            yield Text(f"{heading}\n{self.failure}", "bad")
            yield Text("\n".join(_format_diagnosis(self.diagnosis, tokens, words)))
            return
        probability = "probability 0: each parse has a rule of probability 0"
        if self.log_probability is not None:
            probability = _format_probability(self.log_probability)
        yield Text(f"{heading}\n{format_parse_count(self.parses)}, {probability}", "strong")
        for rank, tree in enumerate(self.trees, 1):
            if self.parses != 1 and self.log_probability is not None:
                share = math.exp(tree.log_probability - self.log_probability)
                tree_probability = _format_probability(tree.log_probability)
                yield Text(f"Tree {rank}: {tree_probability}, {share:.1%} of all")
            yield tree.to_block()


class Sentences(LazySequence[Sentence]):
    """The utterances of a corpus, in corpus order."""

    def __init__(
        self, corpus: Corpus, string_ids: Ints, forest: Forest, probabilities: Floats, k: int
    ) -> None:
        super().__init__(len(corpus), partial(Sentence, self))
        self.corpus, self.string_ids, self.k = corpus, string_ids, k
        self._forest, self._probabilities = forest, probabilities
        self.counts = forest.count_parses()
        self.log_probabilities = forest.compute_inside(probabilities).log_probabilities
        self.has_words = corpus.has_words
        self.mapping = TerminalMapping(forest.grammar)
        self._trees: dict[int, list[Tree]] = {}

    @cached_property
    def _diagnoser(self) -> Diagnoser:
        return Diagnoser(self._forest.grammar, self._probabilities, self._forest.strings.symbols)

    def diagnose_utterance(self, utterance: int) -> Diagnosis:
        return self._diagnoser.diagnose_tags(self._forest.strings[int(self.string_ids[utterance])])

    def find_trees(self, utterance: int) -> list[Tree]:
        """Return the k best trees. A search costs one forest pass, so cache growing batches."""
        string = int(self.string_ids[utterance])
        if string not in self._trees:
            batch = self.string_ids[
                utterance : utterance + _INITIAL_BATCH_SIZE + 8 * len(self._trees)
            ]
            missing = sorted(set(batch.tolist()) - self._trees.keys())
            trees = self._forest.find_best_trees(self._probabilities, self.k, np.array(missing))
            self._trees |= {string_id: trees[string_id] for string_id in missing}
        return self._trees[string]


def _format_diagnosis(diagnosis: Diagnosis, tokens: list[str], words: list[str]) -> Iterator[str]:
    """Yield the text of `diagnosis`. `tokens` are the `words` with their tags."""
    if diagnosis.clashes:
        yield "The word order is possible, but features clash:"
        yield from (line for clash in diagnosis.clashes for line in _format_clash(clash, words))
        return
    prefix, expected = diagnosis.prefix, diagnosis.expected
    if not (expected or diagnosis.could_end):
        yield "The grammar derives no string at all."
    elif prefix == len(tokens):
        yield "This is the start of a sentence, but it ends too soon."
    elif not prefix:
        yield f"No sentence starts with {tokens[0]}."
    else:
        yield f"Longest start that could be completed: {' '.join(tokens[:prefix])}"
        yield f"Cannot go on with: {tokens[prefix]} (word {prefix + 1})"
        if not expected:
            yield "Nothing could come next."
    if expected:
        tags, omitted = " ".join(expected[:_MAX_SHOWN_TAGS]), len(expected) - _MAX_SHOWN_TAGS
        tags += f" and {omitted:,} more" if omitted > 0 else ""
        yield f"Could come next: {tags}{', or the end' if diagnosis.could_end else ''}"
    if diagnosis.phrases:
        yield "Largest phrases found:"
    for phrase in diagnosis.phrases:
        names = ", ".join(phrase.names[:_MAX_SHOWN_NAMES])
        names += ", …" if len(phrase.names) > _MAX_SHOWN_NAMES else ""
        yield f"  {' '.join(words[phrase.start : phrase.stop])}  =  {names}"


def _format_clash(clash: Clash, words: list[str]) -> Iterator[str]:
    values = (f"“{' '.join(words[start:stop])}” is {value}" for start, stop, value in clash.phrases)
    yield f"  {clash.feature}: {', '.join(values)}"
    yield f"    in {clash.rule}  {textio.format_location(clash.path, clash.line)}"


def _format_probability(log_probability: float) -> str:
    """Format a probability, or only its logarithm if it would underflow."""
    if log_probability == -math.inf:
        return "probability 0"
    if log_probability < -700:
        return f"log-probability {log_probability:.3f}"
    return f"probability {math.exp(log_probability):.3g} (log {log_probability:z.3f})"
