"""Fixtures for the engine tests."""

import numpy as np
import pytest


@pytest.fixture(params=["packed", "dense", "dense, sparse matrices"])
def any_engine(request, monkeypatch):
    """Run a test on each engine and matrix format that `pcfg.parse` can select."""
    if request.param != "packed":
        monkeypatch.setattr(
            "satzbau.core.pcfg.forest._get_edge_limits", lambda chart: np.full(len(chart.slots), -1)
        )
    if request.param.endswith("matrices"):
        monkeypatch.setattr("satzbau.core.pcfg.dense.matrices._MIN_DENSITY", 8)
        monkeypatch.setattr("satzbau.core.pcfg.dense.inside._MAX_EXPLICIT_CLOSURE", 0)
        monkeypatch.setattr("satzbau.core.pcfg.dense.inside._MAX_UNSCALED_LOG_WEIGHT", 0)
