"""Selection of the candidate rules to evaluate, and of the proposals to report."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from satzbau.analysis.budget import MAX_CANDIDATE_COST
from satzbau.analysis.evaluation import GrammarEvaluation
from satzbau.analysis.repair.backbone import (
    erase_readings,
    evaluate_backbone,
    iter_written_variants,
)
from satzbau.analysis.repair.rule_evaluation import Proposal, Trial, run_trials
from satzbau.analysis.repair.rule_search import (
    Candidate,
    MinimumGains,
    SearchSample,
    find_candidates,
)
from satzbau.analysis.repair.search_sample import MAX_SEARCH_LENGTH, build_search_sample
from satzbau.analysis.repair.starred_items import StarredItems
from satzbau.core import Progress, grammars, pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar, Symbol, add_rules
from satzbau.core.textio import format_count
from satzbau.inputs import PreparedCorpus

# A rule must fix the smaller of two shares: of the failed utterances, and of the corpus.
_SMALL_CHANGE_SHARES, _NEW_RULE_SHARES = (0.01, 0.001), (0.1, 0.01)
# From this share of the corpus, a rule is proposed whatever its score. The score cannot rise while
# the grammar is no better than the noise model.
_DECISIVE_SHARE = 0.05
# The number of candidates that verification may reject before the search gives up.
_MAX_REJECTED_COUNT = 20
# The number of starred items that a rule may admit in the backbone, before it gets its features.
_FEATURE_STARRED_SLACK = 2
# The number of further groups to evaluate instead of those that yield no proposal.
_MAX_REPLACED_GROUPS = 2
_MAX_VARIANTS, _MAX_GROUPS_IF_SLOW = 2, 2
# Minimum weighted overlap of newly parsed strings for two candidates to be in one group.
_MIN_GROUP_OVERLAP = 0.7
# A candidate starts no group if better candidates fix this share of its strings.
_MAX_COVERED_SHARE = 0.6
# Estimates are approximate, so up to two alternatives from the first group are also evaluated.
_ALTERNATIVE_POOL_SIZE, _MIN_GAIN_RATIO = 12, 1.15
# Reparse the sample with the best short rules of each shape (rhs length, recursive or not).
_MAX_REPARSED_PER_SHAPE, _MAX_REPARSED_LENGTH, _MIN_ESTIMATE_RATIO = 6, 3, 0.4


class Advice(NamedTuple):
    """Proposals by descending change in the strict score, or else the reason why there are none."""

    proposals: list[Proposal]
    no_proposal_reason: str
    notes: list[str]


def propose_rules(
    baseline: GrammarEvaluation,
    corpus: PreparedCorpus,
    starred: StarredItems,
    limit: int,
    seed: int,
    jobs: int | None,
) -> Advice:
    """Return up to `limit` rules that are worth adding."""
    backbone, progress = evaluate_backbone(baseline), baseline.progress
    notes, failed_count = list[str](), int(backbone.strings.counts[~backbone.forest.parsed].sum())
    clash_count = int(corpus.strings.counts[~baseline.parsed].sum()) - failed_count
    # For features on terminals, `diagnose_failures` has the note.
    if clash_count > 0 and not baseline.grammar.has_token_features:
        notes.append(
            f"No rule is proposed for the {format_count(clash_count, 'utterance')} that would "
            "parse without features. `satzbau parse` names the features that clash."
        )
    min_gains = MinimumGains(
        *(
            min(of_failed * failed_count, of_corpus * len(corpus))
            for of_failed, of_corpus in (_SMALL_CHANGE_SHARES, _NEW_RULE_SHARES)
        )
    )
    allowance = starred.compute_allowance(len(corpus))
    rejected = erase_readings(starred.strings, backbone.grammar)
    rejected = rejected.take(~pcfg.recognise(backbone.grammar, rejected))
    sample = build_search_sample(backbone, list(rejected), allowance, min_gains, seed)
    if sample is None:
        if failed_count:
            notes.append(
                f"Rules are searched for only in strings of up to {MAX_SEARCH_LENGTH} tags."
            )
        return Advice([], "", notes)
    if baseline.grammar.written:
        sample = sample._replace(starred_slack=_FEATURE_STARRED_SLACK)
    decisive_gain = _DECISIVE_SHARE * len(corpus)
    candidates = [
        candidate
        for candidate in find_candidates(backbone.grammar, sample, progress)
        if candidate.estimate > 0
        or sample.utterances[candidate.newly_parsed].sum() >= decisive_gain
    ]
    candidates = _rescore_by_parsing(candidates, backbone.grammar, sample, progress)
    is_slow = baseline.forest.cost_per_iteration > MAX_CANDIDATE_COST
    verifier = _Verifier(baseline, starred, sample)
    groups = _iter_groups(candidates, sample.utterances, verifier)
    max_group_count = _MAX_GROUPS_IF_SLOW if is_slow else limit + _MAX_REPLACED_GROUPS
    proposals, group_count = list[Proposal](), 0

    def is_worth_adding(trial: Trial, p: Proposal) -> bool:
        return (
            p.gained >= trial.min_gain
            and p.starred_accepted <= allowance * p.gained
            and (p.gained >= decisive_gain or _is_selective(p, len(corpus)))
        )

    while len(proposals) < limit:
        trials: list[list[Trial]] = []
        for group in islice(groups, min(limit - len(proposals), max_group_count - group_count)):
            is_single = group_count or is_slow
            tried = group[:1] if is_single else _select_alternatives(group, sample.utterances)
            trials.append(verifier.build_trials(tried, group))
            group_count += 1
        if not trials:
            break
        outcomes = iter(run_trials(list(chain(*trials)), baseline, corpus, seed, jobs, notes))
        for alternatives in trials:
            pairs = zip(alternatives, islice(outcomes, len(alternatives)), strict=True)
            proposals += _drop_dominated([p for t, p in pairs if p and is_worth_adding(t, p)])
    if is_slow and len(proposals) < limit and next(groups, None):
        notes.append(f"Only {group_count} rules were tried: this grammar is slow to score.")
    proposals.sort(key=lambda p: (-round(p.strict_change, 6), -p.gained))
    reason = "" if proposals else _describe_requirements(min_gains, bool(starred.texts))
    return Advice(proposals[:limit], reason, notes)


def _is_selective(proposal: Proposal, utterance_count: int) -> bool:
    """Return whether the score rises, and coverage rises by more than the accepted shuffles."""
    shuffles_change = proposal.shuffles_change or 0.0
    return proposal.strict_change > 0 and proposal.gained / utterance_count > shuffles_change


def _describe_requirements(min_gains: MinimumGains, has_starred: bool) -> str:
    small, new = (math.ceil(count) for count in min_gains)
    starred = " keeps the starred items out," if has_starred else ""
    return (
        f"No rule is worth adding: none was found that{starred} admits more of the corpus than of "
        f"its shuffles, raises the strict score, and gains {format_count(new, 'utterance')} "
        f"({small:,} for a small change of a kind that the grammar already has)."
    )


class _Verifier:
    """Parses the starred items with a candidate, since the chart finds only its single uses."""

    def __init__(
        self, baseline: GrammarEvaluation, starred: StarredItems, sample: SearchSample
    ) -> None:
        self._baseline, self._starred, self._sample = baseline, starred, sample
        self._trials: dict[grammars.Rule, Trial | None] = {}

    @property
    def is_exhausted(self) -> bool:
        return list(self._trials.values()).count(None) >= _MAX_REJECTED_COUNT

    def verify_candidate(self, candidate: Candidate) -> Trial | None:
        """Return the trial of the first way to write `candidate` that keeps the items out."""
        if candidate.rule not in self._trials:
            self._baseline.progress("Checking starred items", 0, 1)
            gained = self._sample.utterances[candidate.newly_parsed].sum()
            max_admitted = self._sample.starred_allowance * gained
            trials = (t for t in self._iter_trials(candidate) if len(t.starred) <= max_admitted)
            self._trials[candidate.rule] = next(trials, None)
        return self._trials[candidate.rule]

    def build_trials(self, tried: list[Candidate], group: list[Candidate]) -> list[Trial]:
        """Return the valid trials of `tried`, with the next rules of `group` as their variants."""
        trials = {trial.edit.text: trial for trial in map(self.verify_candidate, tried) if trial}
        tried_rules = {candidate.rule for candidate in tried}
        others = [candidate for candidate in group if candidate.rule not in tried_rules]
        texts = (t.edit.text for t in map(self.verify_candidate, others[:_MAX_VARIANTS]) if t)
        variants = [text for text in dict.fromkeys(texts) if text not in trials]
        return [trial._replace(variants=variants) for trial in trials.values()]

    def _iter_trials(self, candidate: Candidate) -> Iterator[Trial]:
        grammar, change = self._baseline.grammar, candidate.change
        min_gain = self._sample.min_gains.get_minimum(change)
        for rule, base in iter_written_variants(
            grammar, candidate.rule, change.base if change else None
        ):
            changed_rule = grammars.format_rule(grammar, base) if base else None
            for edit in grammars.list_source_edits(grammar, rule, base):
                extended = add_rules(grammar, edit.rules)
                starred = self._starred.list_admitted(extended)
                yield Trial(edit, changed_rule, extended, starred, min_gain, [])


def _rescore_by_parsing(
    candidates: list[Candidate], grammar: Grammar, sample: SearchSample, progress: Progress
) -> list[Candidate]:
    """Reparse the sample with the best candidates, since the chart finds only single uses."""
    fails = sample.fails.nonzero()[0]
    failures, words = sample.strings.take(fails), sample.utterances * sample.strings.lengths
    ranks, revised = Counter[tuple[int, bool]](), list[Candidate]()
    for candidate in candidates:
        rule, estimate, single_use, _ = candidate
        shape = len(rule.rhs), Symbol(rule.lhs, False) in rule.rhs
        ranks[shape] += 1
        is_near = estimate > _MIN_ESTIMATE_RATIO * abs(candidates[0].estimate)
        if is_near and shape[0] <= _MAX_REPARSED_LENGTH and ranks[shape] <= _MAX_REPARSED_PER_SHAPE:
            progress("Rescoring rules", len(revised), len(candidates))
            fixed = fails[pcfg.recognise(add_rules(grammar, [rule]), failures)]
            estimate = estimate * words[fixed].sum() / words[single_use].sum()
            candidate = candidate._replace(estimate=estimate, newly_parsed=fixed)
        revised.append(candidate)
    return sorted(revised, key=lambda candidate: -candidate.estimate)


def _iter_groups(
    candidates: Sequence[Candidate], utterances: Floats, verifier: _Verifier
) -> Iterator[list[Candidate]]:
    """Yield groups of candidates that fix similar strings. Each starts with its best valid one."""
    fixes = np.zeros((len(candidates), len(utterances)), bool)
    for row, candidate in zip(fixes, candidates, strict=True):
        row[candidate.newly_parsed] = True
    sizes = fixes @ utterances
    remaining, covered = np.ones(len(candidates), bool), np.zeros(len(utterances), bool)
    while remaining.any() and not verifier.is_exhausted:
        best = int(remaining.argmax())
        if not verifier.verify_candidate(candidates[best]):
            remaining[best] = False
            continue
        overlap = fixes[:, fixes[best]] @ utterances[fixes[best]]
        members = remaining & (overlap >= _MIN_GROUP_OVERLAP * sizes[best])
        yield [candidates[i] for i in members.nonzero()[0]]
        covered |= fixes[best]
        remaining &= ~members & (
            fixes[:, covered] @ utterances[covered] < _MAX_COVERED_SHARE * sizes
        )


def _select_alternatives(group: list[Candidate], utterances: Floats) -> list[Candidate]:
    """Return the two best candidates, and the next one that fixes clearly more utterances."""
    sizes = [
        utterances[candidate.newly_parsed].sum() for candidate in group[:_ALTERNATIVE_POOL_SIZE]
    ]
    larger = [group[i] for i, size in enumerate(sizes) if size > _MIN_GAIN_RATIO * max(sizes[:2])]
    return group[:2] + larger[:1]


def _drop_dominated(proposals: list[Proposal]) -> list[Proposal]:
    """Keep each proposal that scores higher, or gains clearly more, than all before it.

    A new rule must also score clearly higher than a small change.
    """

    def compute_score(proposal: Proposal) -> float:
        margin = 0 if proposal.changed_rule else 1 - 1 / _MIN_GAIN_RATIO
        return proposal.strict_change - margin * abs(proposal.strict_change)

    ranked = sorted(proposals, key=lambda proposal: not proposal.changed_rule)
    return [
        proposal
        for i, proposal in enumerate(ranked)
        if all(compute_score(proposal) > compute_score(other) for other in ranked[:i])
        or all(proposal.gained > _MIN_GAIN_RATIO * other.gained for other in ranked[:i])
    ]
