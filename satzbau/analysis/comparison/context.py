"""The inputs of a comparison of grammars, its parallel execution and its signature."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from satzbau.analysis import budget
from satzbau.analysis.comparison import fit_cache
from satzbau.core import Progress, check_at_least, pcfg
from satzbau.core.arrays import Floats
from satzbau.core.grammars import Grammar
from satzbau.core.parallel import report_subtask, run_tasks
from satzbau.core.tagging import READ_TIME_SETTINGS, format_setting
from satzbau.inputs import PreparedCorpus, shorten_path_names
from satzbau.version import __version__


@dataclass(frozen=True)
class ComparisonContext:
    """The grammars, corpus and settings that all analyses of one comparison share."""

    grammars: list[Grammar]
    corpus: PreparedCorpus
    seed: int
    jobs: int | None
    scheduler: str | None
    progress: Progress

    def __post_init__(self) -> None:
        check_at_least(0, seed=self.seed)

    def run_fits[T](
        self, task: str, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]
    ) -> list[T]:
        """Call `function` with each argument tuple, in parallel if the total cost is high.

        The second argument of each call must be the `Strings` that it processes.
        """
        # Import before forking, so that each worker does not repeat it.
        import scipy.sparse
        import scipy.special  # noqa: F401

        calls = list(calls)
        token_count = sum(len(call[1].tokens) + budget.FIT_OVERHEAD_TOKENS for call in calls)
        return run_tasks(
            function,
            calls,
            jobs=self.jobs,
            scheduler=self.scheduler,
            progress=self.progress,
            task=task,
            heavy=token_count >= budget.MIN_PARALLEL_FIT_TOKENS,
        )

    def fit_grammars(self) -> list[pcfg.ComparisonFit]:
        """Fit each grammar to the whole corpus, unless the cache has the fit."""
        strings = self.corpus.strings
        # The baselines run beside the fits, and `compute_baselines` finds them in the cache.
        models = [(fit_cache.compute_fit_key(strings, g), g) for g in (*self.grammars, None)]
        return self.run_cached_fits("Scoring", _fit_model, models, strings)[:-1]

    def run_cached_fits[T](
        self,
        task: str,
        function: Callable[..., T],
        models: list[tuple[str, Grammar | None]],
        *arguments: object,
    ) -> list[T]:
        """Call `function(grammar, *arguments)` for each (key, grammar) that the cache lacks."""
        keys = [key for key, _ in models]
        fits = {key: fit for key in keys if (fit := fit_cache.load_fit(key))}
        if missing := {key: grammar for key, grammar in models if key not in fits}:
            new = self.run_fits(task, function, ((g, *arguments) for g in missing.values()))
            for key, fit in zip(missing, new, strict=True):
                fit_cache.save_fit(key, fits.setdefault(key, fit))
        return [fits[key] for key in keys]

    def compute_baselines(self) -> pcfg.Baselines:
        """Score the whole corpus under the n-gram models, unless the cache has the scores."""
        key = fit_cache.compute_fit_key(strings := self.corpus.strings)
        return fit_cache.load_or_fit(key, lambda: pcfg.compute_baselines(strings))

    def format_signature(self, **settings: object) -> str:
        """Return one line that identifies the version, data, grammars, settings and seed."""
        strings, preparation = self.corpus.strings, self.corpus.preparation
        arrays = (strings.tokens, strings.offsets, strings.counts)
        corpus_data = [repr(strings.symbols).encode(), *(a.astype("<i4").tobytes() for a in arrays)]
        names = shorten_path_names([g.name for g in self.grammars])
        texts = ("\n".join([g.start, *map(str, g.rules)]).encode() for g in self.grammars)
        rules = dict(zip(names, texts, strict=True))
        provenance = self.corpus.provenance
        options = {name: getattr(preparation, name) for name in READ_TIME_SETTINGS}
        options |= {"edited": provenance.is_edited} | settings
        settings = {"tagger": provenance.tagger, **provenance.settings}
        settings |= {name: value for name, value in options.items() if value}
        parts = [f"satzbau:{__version__}", f"corpus:{_compute_hash(*corpus_data)}"]
        parts += [f"{name}:{_compute_hash(rules[name])}" for name in sorted(rules)]
        parts += [f"{name}:{format_setting(value)}" for name, value in settings.items()]
        return "|".join([*parts, f"seed:{self.seed}"])


def parse_and_score(
    grammar: Grammar, strings: pcfg.Strings, start: Floats | None = None
) -> pcfg.ComparisonFit:
    """Parse and score in one task, so that no forest is sent between processes."""
    return score_forest(pcfg.parse(grammar, strings, report_subtask), start)


def _fit_model(grammar: Grammar | None, strings: pcfg.Strings) -> Any:
    return parse_and_score(grammar, strings) if grammar else pcfg.compute_baselines(strings)


def score_forest(
    forest: pcfg.Forest, start: Floats | None = None, **options: float
) -> pcfg.ComparisonFit:
    """Run all fits that a comparison needs, within the budget. `options` may set `tolerance`."""
    limit = budget.compute_iteration_cap(budget.COMPARISON_BUDGET, forest.cost_per_iteration)
    fit = pcfg.score_grammar(forest, start, limit, report_subtask, **options)
    return pcfg.add_bigram_fit(forest, fit, limit, report_subtask)


def _compute_hash(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:8]
