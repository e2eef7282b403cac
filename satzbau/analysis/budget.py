"""Cost budgets: the limits that bound the run time of analyses on large corpora.

A cost is measured in units of `Forest.cost_per_iteration`, about one per forest edge and pass.
Budgets do not depend on wall-clock time, so results are reproducible. A change to a training
budget or to the cost estimate changes the scores that `explain`, `diff` and `watch` print.
"""

from typing import NamedTuple

from satzbau.core.pcfg import MAX_ITERATIONS


class TrainingBudget(NamedTuple):
    """The total cost allowed for one fit, and the bounds on its iteration count."""

    total_cost: int
    min_iterations: int
    max_iterations: int


# On a large corpus the first few iterations bring the score to within a nat or two of its limit.
QUICK_EVALUATION_BUDGET = TrainingBudget(3_000_000, 6, MAX_ITERATIONS)
THOROUGH_EVALUATION_BUDGET = TrainingBudget(200_000_000, 6, MAX_ITERATIONS)
# Only forests of millions of edges, such as those of treebank grammars, reach this limit.
COMPARISON_BUDGET = TrainingBudget(3_000_000_000, 50, MAX_ITERATIONS)
GENERATION_BUDGET = TrainingBudget(150_000_000, 10, 50)
# Fixed cost of an evaluation's iteration. A cyclic forest solves a linear system on each level.
ITERATION_OVERHEAD, CYCLIC_ITERATION_OVERHEAD = 30_000, 500_000

# Above this cost the ambiguity analysis makes fewer passes, down to a quarter.
MAX_FULL_AMBIGUITY_COST = 2_000_000
# Above this cost a single fit can take minutes, so the report omits sections that refit.
MAX_REFIT_COST = 2_000_000
# A candidate rule is not scored if its forest exceeds this cost and also this multiple of the
# base grammar's cost.
MAX_CANDIDATE_COST, MAX_CANDIDATE_COST_RATIO = 8_000_000, 4

# Thresholds from which starting worker processes saves time.
MIN_PARALLEL_CANDIDATE_COST = 10_000
MIN_PARALLEL_BIGSPA_TOKENS = 100_000
# Summed over the fits, each of which also counts FIT_OVERHEAD_TOKENS.
MIN_PARALLEL_FIT_TOKENS, FIT_OVERHEAD_TOKENS = 110_000, 20_000


def compute_iteration_cap(
    budget: TrainingBudget, cost_per_iteration: int, overhead: int = 1
) -> int:
    """Return the number of iterations that `budget` allows.

    Args:
        budget: The total cost and the bounds on the result.
        cost_per_iteration: The forest's `cost_per_iteration`.
        overhead: The fixed cost added to each iteration; at least 1.
    """
    affordable_count = budget.total_cost // (cost_per_iteration + overhead)
    return min(max(affordable_count, budget.min_iterations), budget.max_iterations)
