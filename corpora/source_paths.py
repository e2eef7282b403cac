"""Deduplication of a corpus's files, and names for its sources that reveal no location."""

import os
from collections import Counter
from collections.abc import Hashable, Sequence
from pathlib import Path, PurePath

_MIN_BASE_DEPTH = 3  # A shallower base, such as /home, would leave most of each absolute path.


def remove_repeated_files(file_lists: Sequence[Sequence[Path]]) -> list[list[Path]]:
    """Return `file_lists`, the files of each source, with each file on disk only once.

    A repeated file stays with the largest source that has it, so a directory keeps its order.
    """
    seen: set[Hashable] = set()
    distinct: list[list[Path]] = [[] for _ in file_lists]
    for index in sorted(range(len(file_lists)), key=lambda index: -len(file_lists[index])):
        for file in file_lists[index]:
            if (identity := _get_identity(file)) not in seen:
                seen.add(identity)
                distinct[index].append(file)
    return distinct


def _get_identity(file: Path) -> Hashable:
    try:
        status = file.stat()
    except OSError:  # reading the file reports the error
        return file
    # Some network file systems give every file the inode 0.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(file)


def build_source_names(paths: Sequence[PurePath]) -> list[str]:
    """Name the absolute `paths` relative to their common directory.

    Paths with little in common, as on two drives, get their shortest distinct endings instead.
    """
    parents = zip(*(path.parent.parts for path in paths), strict=False)
    is_common = [len(set(parts)) == 1 for parts in parents]
    if (depth := [*is_common, False].index(False)) >= _MIN_BASE_DEPTH:
        return ["/".join(path.parts[depth:]) for path in paths]
    parts = [(path.drive.strip(":\\/").replace("\\", "/"), *path.parts[1:]) for path in paths]
    counts = Counter(p[start:] for p in set(parts) for start in range(len(p)))
    endings = (next((p[i:] for i in range(len(p))[::-1] if counts[p[i:]] == 1), p) for p in parts)
    return ["/".join(filter(None, ending)) for ending in endings]
