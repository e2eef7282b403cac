"""Read, compare and regenerate the snapshot files in expected/.

A snapshot file consists of sections: a `[name]` line, followed by one value per line.

After an intended change of the interface, regenerate the files and review the diff:

    SATZBAU_UPDATE_SNAPSHOTS=1 python -m pytest tests/interface

An added line extends the interface. A removed or changed line can break users' programs, and needs
an upgrade step in the changelog.
"""

import os
from pathlib import Path

EXPECTED_DIRECTORY = Path(__file__).parent / "expected"
UPDATE_VARIABLE = "SATZBAU_UPDATE_SNAPSHOTS"


def read_sections(path):
    """Return a dict from each section name in `path` to its lines."""
    sections = {}
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        header, *lines = block.splitlines()
        sections[header.strip("[]")] = lines
    return sections


def assert_sections_match(path, actual):
    """Compare the sections in the dict `actual` with `path`. Other sections are ignored."""
    stored = read_sections(path)
    if os.environ.get(UPDATE_VARIABLE) == "1":
        blocks = ("\n".join([f"[{name}]", *lines]) for name, lines in (stored | actual).items())
        path.write_text("\n\n".join(blocks) + "\n", encoding="utf-8", newline="\n")
        return
    differences = []
    for name, lines in actual.items():
        expected = stored.get(name, [])
        differences += [f"[{name}] - {line}" for line in expected if line not in lines]
        differences += [f"[{name}] + {line}" for line in lines if line not in expected]
    advice = f"The interface differs from {path.name}. If intended, rerun with {UPDATE_VARIABLE}=1."
    assert not differences, "\n".join([advice, *differences])
