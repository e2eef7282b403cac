"""Check that no proposal for sov_v2 puts an object or a negation behind the verb cluster.

    python benchmarks/explain_advice.py CORPUS... [--top N] [--seeds N]

The errors are all combinations of the model-written patterns below that sov_v2 rejects. Most of
them are not in its suite, so `explain` does not see them.
"""

import argparse
from itertools import product

import satzbau
from satzbau.core import grammars, pcfg

SUBJECTS = ("PPER", "ART NN", "NE", "PIS")
MIDDLE_FIELDS = ("", "ADV", "PPER", "APPR ART NN")
CLUSTERS = (("VAFIN", "VVPP"), ("VMFIN", "VVINF"), ("VVFIN", "PTKVZ"), ("VAFIN", "VVINF VMINF"))
CLAUSES = (
    "{subject} {finite} {middle} {verbs}",
    "ADV {finite} {subject} {middle} {verbs}",
    "PWAV {finite} {subject} {middle} {verbs}",
    "{finite} {subject} {middle} {verbs}",
    "KOUS {subject} {middle} {verbs} {finite}",
)
EXTRAPOSED = ("", "ADV", "APPR ART NN")
OBJECTS = ("ART NN", "ART ADJA NN", "PIAT NN", "PPER", "PRF", "PDS", "PIS", "ART NN ART NN")
NEGATIONS = ("PTKNEG", "PTKNEG ADV")
VERB_PHRASES = ("ART NN VVINF", "PTKNEG VVPP", "PPER PTKVZ")


def build_errors() -> pcfg.Strings:
    endings = OBJECTS + NEGATIONS + VERB_PHRASES
    rows = product(CLAUSES, SUBJECTS, CLUSTERS, MIDDLE_FIELDS, EXTRAPOSED, endings)
    return pcfg.Strings.from_sequences(
        " ".join(
            [clause.format(subject=subject, finite=finite, middle=middle, verbs=verbs), *rest]
        ).split()
        for clause, subject, (finite, verbs), middle, *rest in rows
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--top", type=int, default=10)
    parser.add_argument("--seeds", type=int, default=1)
    options = parser.parse_args()
    grammar, errors = satzbau.load_grammar("sov_v2"), build_errors()
    errors = errors.take(~pcfg.recognise(grammar, errors))
    print(f"sov_v2 rejects {len(errors):,} errors.")
    for path in options.corpora:
        corpus = satzbau.load_corpus(path)
        for seed in range(options.seeds):
            result = satzbau.explain(grammar, corpus, top=options.top, seed=seed, jobs=1)
            print(f"{corpus.name}, seed {seed}: {len(result.proposals)} proposals", flush=True)
            for proposal in result.proposals:
                for rule in (proposal.rule, *proposal.variants):
                    extended = grammars.compile_text(f'%include "sov_v2.cfg"\n{rule}')
                    admitted = errors.take(pcfg.recognise(extended, errors))
                    label = f"{rule} (gains {proposal.gained})"
                    label = label if rule == proposal.rule else f"  or {rule}"
                    example = " ".join(admitted[0]) if len(admitted) else ""
                    print(f"  {label:64} admits {len(admitted):4,}  {example}".rstrip())


if __name__ == "__main__":
    main()
