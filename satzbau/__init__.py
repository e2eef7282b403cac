"""Grammar engineering and PCFG model selection on child-directed speech.

Every command of the command line is a function here. It returns data, reports progress through a
callback, and prints nothing.
"""

lazy from satzbau.commands.audit_judge import audit_judge
lazy from satzbau.commands.audit_report import audit_report
lazy from satzbau.commands.audit_sample import audit_sample
lazy from satzbau.commands.bigspa import bigspa
lazy from satzbau.commands.cache import cache
lazy from satzbau.commands.check import check
lazy from satzbau.commands.coverage import coverage
lazy from satzbau.commands.curve import curve
lazy from satzbau.commands.diff import diff
lazy from satzbau.commands.explain import explain
lazy from satzbau.commands.export import export
lazy from satzbau.commands.generate import generate
lazy from satzbau.commands.induce import induce
lazy from satzbau.commands.parse import parse
lazy from satzbau.commands.posterior import posterior
lazy from satzbau.commands.prepare import prepare
lazy from satzbau.commands.report import report
lazy from satzbau.commands.score_tagger import score_tagger
lazy from satzbau.commands.search import search
lazy from satzbau.commands.train import train
lazy from satzbau.commands.watch import watch
lazy from satzbau.core import InputError
lazy from satzbau.core.bigspa import Learner
lazy from satzbau.core.corpora import Corpus
lazy from satzbau.core.grammars import Grammar
lazy from satzbau.core.tagging import Preparation
lazy from satzbau.inputs.corpus import PreparedCorpus, load_corpus
lazy from satzbau.inputs.grammar import load_grammar
lazy from satzbau.inputs.utterance import Utterance
lazy from satzbau.version import __version__

__all__ = [
    "Corpus",
    "Grammar",
    "InputError",
    "Learner",
    "Preparation",
    "PreparedCorpus",
    "Utterance",
    "__version__",
    "audit_judge",
    "audit_report",
    "audit_sample",
    "bigspa",
    "cache",
    "check",
    "coverage",
    "curve",
    "diff",
    "explain",
    "export",
    "generate",
    "induce",
    "load_corpus",
    "load_grammar",
    "parse",
    "posterior",
    "prepare",
    "report",
    "score_tagger",
    "search",
    "train",
    "watch",
]
