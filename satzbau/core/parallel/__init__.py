"""Run independent tasks in this process, in worker processes or on a Dask cluster."""

lazy from satzbau.core.parallel.executor import iter_results, limit_jobs, report_subtask, run_tasks

__all__ = ["iter_results", "limit_jobs", "report_subtask", "run_tasks"]
