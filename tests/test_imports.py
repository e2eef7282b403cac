"""Heavy libraries are imported lazily, and public names are documented."""

import subprocess
import sys
from pathlib import Path

import pytest

import satzbau

ROOT = Path(__file__).parents[1]


def test_help_loads_no_heavy_library():
    script = "import sys; from satzbau.cli.main import run; run(['-h']); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert "posterior" in output
    modules = set(output.splitlines()[-1].split())
    assert not {"numpy", "scipy", "lark", "matplotlib", "joblib"} & modules


def test_annotations_do_not_trigger_lazy_imports():
    """A dataclass or a named tuple evaluates its annotations, and with them their lazy imports."""
    script = "import sys; from satzbau import *; print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True)
    assert "satzbau.commands.report" in output.split()
    heavy = {"HanTa", "joblib", "matplotlib", "pylangacq", "scipy", "watchfiles"}
    assert not heavy & set(output.split())


@pytest.mark.parametrize("name", satzbau.__all__)
def test_every_public_name_is_documented(name):
    assert getattr(satzbau, name).__doc__
    assert name in (ROOT / "docs/api.md").read_text(encoding="utf-8")
