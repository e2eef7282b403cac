"""Measure whether `explain` recovers a rule that was deleted from a grammar.

    python benchmarks/explain_recovery.py GRAMMAR CORPUS [--rules N]

Each of the most used rules whose lhs has other rules is deleted in turn. It is recovered if one of
the top five proposals, appended to the grammar's text, parses 90% of the lost utterances.
"""

import argparse
import time
from collections import Counter
from dataclasses import replace

import numpy as np

import satzbau
from satzbau.core import grammars, pcfg
from satzbau.core.textio.formatting import format_count

MIN_RECOVERED_SHARE = 0.9


def rank_rules_by_usage(
    grammar: satzbau.Grammar, corpus: satzbau.PreparedCorpus
) -> list[grammars.Rule]:
    counts = np.array(satzbau.train(grammar, corpus).expected_counts)
    lhs_counts = Counter(rule.lhs for rule in grammar.rules)
    rules = (grammar.rules[i] for i in np.argsort(-counts, kind="stable"))
    return [rule for rule in rules if lhs_counts[rule.lhs] > 1 and rule.lhs not in grammar.helpers]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grammar")
    parser.add_argument("corpus")
    parser.add_argument("--rules", type=int, default=20)
    options = parser.parse_args()
    original, corpus = satzbau.load_grammar(options.grammar), satzbau.load_corpus(options.corpus)
    original = replace(
        original, rules=tuple(replace(rule, probability=None) for rule in original.rules)
    )
    strings, parsed = corpus.strings, pcfg.recognise(original, corpus.strings)
    outcomes, exact_count = [], 0
    for rule in rank_rules_by_usage(original, corpus)[: options.rules]:
        ablated = replace(original, rules=tuple(other for other in original.rules if other != rule))
        lost = strings.take(parsed & ~pcfg.recognise(ablated, strings))
        line = f"{grammars.format_rule(original, rule):36} {lost.counts.sum():6,} lost"
        if not len(lost):
            print(line)
            continue
        started = time.process_time()
        proposals = satzbau.explain(ablated, corpus, jobs=1).proposals
        seconds, text = time.process_time() - started, grammars.to_text(ablated)
        repaired = (grammars.compile_text(text + proposal.rule) for proposal in proposals)
        shares = [np.average(pcfg.recognise(g, lost), weights=lost.counts) for g in repaired]
        outcomes.append(max(shares, default=0) >= MIN_RECOVERED_SHARE)
        exact_count += grammars.format_rule(ablated, rule) in [
            proposal.rule for proposal in proposals
        ]
        if shares:
            best = int(np.argmax(np.minimum(shares, MIN_RECOVERED_SHARE)))
            line += f" {shares[best]:5.0%} back by no. {best + 1}: {proposals[best].rule}"
        print(f"{line} ({seconds:.1f} s)", flush=True)
    print(
        f"Recovered {sum(outcomes)} of {format_count(len(outcomes), 'rule')} that lose utterances."
    )
    print(f"The exact rule was among the proposals for {exact_count}.")


if __name__ == "__main__":
    main()
