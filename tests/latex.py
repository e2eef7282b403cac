"""Compile tables with a real LaTeX. A test that does so is skipped if the engine is missing."""

import re
import shutil
import subprocess

import pytest

T1_PREAMBLE = r"\usepackage[T1]{fontenc}\usepackage{lmodern}"
COMPILE_TIMEOUT_SECONDS = 300


def compile_tables(tables, directory, preamble=T1_PREAMBLE, engine="pdflatex"):
    """Compile `tables` on A4 at 11 pt into `directory`, and assert that no box is overfull."""
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    lines = [r"\documentclass[a4paper,11pt]{article}\usepackage{booktabs}", preamble]
    lines += [r"\begin{document}", *(table.to_latex() for table in tables), r"\end{document}"]
    (directory / "tables.tex").write_text("\n".join(lines), encoding="utf-8")
    command = [engine, "-interaction=batchmode", "-halt-on-error", "tables.tex"]
    process = subprocess.run(
        command, cwd=directory, capture_output=True, timeout=COMPILE_TIMEOUT_SECONDS, check=False
    )
    log = (directory / "tables.log").read_text(encoding="utf-8", errors="replace")
    assert process.returncode == 0, log[-2000:]
    assert re.findall(r"^Overfull.*", log, re.MULTILINE) == []
    return log
