"""The pseudocode and the equations of Chang, Lieven & Tomasello (2008), transcribed literally.

It is the oracle of the tests and the peer of the benchmark, and shares no code with the package.
`python literal.py TRAIN.txt TEST.txt` prints the counts of all nine learners as JSON. The files
hold clean text: one utterance a line, with a space before its terminator.
"""

import json
import math
import sys
from collections import Counter
from pathlib import Path

START = "<start>"


def parse_line(line):
    """Return the terminator, then each word with the count of its later occurrences."""
    words = line.lower().split()
    terminator = words.pop() if words[-1] in (".", "?", "!") else "."
    return [terminator] + [(word, words[i + 1 :].count(word)) for i, word in enumerate(words)]


def compute_ratio(numerator, denominator):
    return 10**7 * numerator // denominator if denominator else 0


class Statistics:
    """The paper's counts, and a Choice function for each learner. `w2 w1` precede `w`."""

    def __init__(self, utterances):
        self.C, self.P, self.Pair, self.NW = Counter(), Counter(), Counter(), 0
        for u in utterances:
            self.C[START, u[0]] += 1
            for n, w in enumerate(u):
                self.NW += 1
                self.C[w,] += 1
                if n >= 1:
                    self.C[u[n - 1], w] += 1
                    self.C[u[n - 2] if n >= 2 else START, u[n - 1], w] += 1
                for later in u[n + 1 :]:
                    self.P[w, later] += 1
                    self.Pair[w, later] += 1
                    self.Pair[later, w] += 1

    def score_unigram(self, w2, w1, w, bag):
        return compute_ratio(self.C[w,], self.NW)

    def score_bigram(self, w2, w1, w, bag):
        return compute_ratio(self.C[w1, w], self.C[w1,])

    def score_trigram(self, w2, w1, w, bag):
        return compute_ratio(self.C[w2, w1, w], self.C[w2, w1])

    def score_bigram_trigram(self, w2, w1, w, bag):
        return self.score_bigram(w2, w1, w, bag) + self.score_trigram(w2, w1, w, bag)

    def score_unigram_bigram_trigram(self, w2, w1, w, bag):
        return self.score_unigram(w2, w1, w, bag) + self.score_bigram_trigram(w2, w1, w, bag)

    def score_backoff(self, w2, w1, w, bag):
        if self.C[w2, w1] > 0:
            return self.score_trigram(w2, w1, w, bag)
        if self.C[w1,] > 0:
            return self.score_bigram(w2, w1, w, bag)
        return self.score_unigram(w2, w1, w, bag)

    def score_adjacency(self, w2, w1, w, bag):
        return compute_ratio(self.C[w1, w], self.Pair[w1, w])

    def score_prominence(self, w2, w1, w, bag):
        return sum(
            compute_ratio(self.P[w, other], self.Pair[w, other]) for other in bag if other != w
        )

    def score_adjacency_prominence(self, w2, w1, w, bag):
        return len(bag) * self.score_adjacency(w2, w1, w, bag) + self.score_prominence(
            w2, w1, w, bag
        )

    def get_learners(self):
        return {
            "bigram": self.score_bigram,
            "trigram": self.score_trigram,
            "bigram+trigram": self.score_bigram_trigram,
            "unigram+bigram+trigram": self.score_unigram_bigram_trigram,
            "backoff": self.score_backoff,
            "adjacency": self.score_adjacency,
            "prominence": self.score_prominence,
            "adjacency-prominence": self.score_adjacency_prominence,
        }


def predict_words(choice, u):
    """Return a learner's output for `u`. Ties resolve to a wrong word."""
    bag, newu = u[1:], []
    w2, w1 = START, u[0]
    for nw in u[1:]:
        scores = {w: choice(w2, w1, w, bag) for w in bag}
        highest = max(scores.values())
        wrong = [w[0] for w in bag if scores[w] == highest and w[0] != nw[0]]
        newu.append(min(wrong) if wrong else nw[0])
        bag.remove(nw)
        w2, w1 = w1, nw
    return newu


def run(training_lines, test_lines):
    statistics = Statistics(parse_line(line) for line in training_lines)
    tests = [u for u in map(parse_line, test_lines) if len(u) > 2]
    correct = {"chance": sum(1 / math.factorial(len(u) - 1) for u in tests)}
    for name, choice in statistics.get_learners().items():
        correct[name] = sum(predict_words(choice, u) == [word for word, _ in u[1:]] for u in tests)
    return {"tested": len(tests), "correct": correct}


if __name__ == "__main__":
    training, test = (Path(name).read_text("utf-8").splitlines() for name in sys.argv[1:])
    print(json.dumps(run(training, test)))
