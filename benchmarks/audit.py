"""Repeat the audit of sov_v2 in docs/results.md from its model-labelled answers.

Usage: python benchmarks/audit.py SZAGUN_DIRECTORY
The directory has the transcripts of Anna and Falko. The answers in audit_labels.csv are valid only
for their sample, which changes with the grammar, the cleaning steps and the tagger.
"""

import csv
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import satzbau
from satzbau.audit.questions import QUESTIONS
from satzbau.audit.sheet import Sheet

LABELS_PATH = Path(__file__).with_name("audit_labels.csv")


def main(corpus: str) -> None:
    with LABELS_PATH.open(encoding="utf-8", newline="") as stream:
        labels = list(csv.DictReader(stream))
    with TemporaryDirectory() as directory:
        path = Path(directory, "sheet.csv")
        satzbau.audit_sample("sov_v2", corpus, out=path, seed=0)
        sampled_tags = [" ".join(row.item.tags) for row in Sheet(path).rows]
        if sampled_tags != [label["tags"] for label in labels]:
            sys.exit(f"The sample differs from the one in {LABELS_PATH.name}. Judge a new sheet.")
        answers = (label[question] for label in labels for question in QUESTIONS)
        satzbau.audit_judge(path, ask=lambda _: next(answers))
        print(satzbau.audit_report(path))


if __name__ == "__main__":
    main(*sys.argv[1:])
