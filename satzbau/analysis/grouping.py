"""The option `by`: split a corpus into groups of utterances by their metadata."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from satzbau.core import InputError, suggest, to_list
from satzbau.core.arrays import Floats, Ints, compute_offsets
from satzbau.core.corpora import Column, Corpus
from satzbau.core.textio import format_count, join_names
from satzbau.inputs import PreparedCorpus, select_by_frequency

type GroupKeys = str | Sequence[str] | None

# Keys nest in this order. At most one of the last three, which are ordered scales, may be used.
_KEY_NAMES = ("child", "speaker", "file", "transcript", "age", "lines", "utterances")
SCALE_NAMES = _KEY_NAMES[-3:]
_KEY_SYNTAX = re.compile(
    r"child|speaker|file|transcript|(?:lines|utterances):(?P<count>\d{1,9})"
    r"|age(?::(?=\d)(?:(?P<years>\d{1,3})y)?(?:(?P<months>\d{1,4})m?)?)?"
)
_DEFAULT_BAND_MONTHS = 3
_MIN_ADULT_AGE_MONTHS = 18 * 12
_MAX_LISTED_NAMES = 4
_MAX_DEFAULT_BAND_COUNT, _MAX_DEFAULT_CHILD_COUNT = 7, 4


@dataclass(frozen=True)
class Group:
    """The identity and size of a group. Subclasses add a command's figures."""

    label: str
    keys: dict[str, str]
    """The parts of `label`, such as `{"child": "Mia", "age": "2;00-2;02"}`."""
    start: int | None
    """The first month, line or utterance number of a band or block; None for other groups."""
    stop: int | None
    """The first one after it."""
    utterances: int
    transcripts: int | None
    """The number of transcripts that were resampled; None if only utterances were."""


class Members(NamedTuple):
    """The first four fields of `Group`, and the indices of its utterances."""

    label: str
    keys: dict[str, str]
    start: int | None
    stop: int | None
    indices: Ints


class Grouping(NamedTuple):
    """The non-empty groups of the utterances of `corpus`."""

    corpus: PreparedCorpus
    groups: list[Members]
    notes: tuple[str, ...]


class _Partition(NamedTuple):
    """The split by one key. Groups are sorted by `codes`, shape (utterances,)."""

    codes: Ints
    format_label: Callable[[int], str]


def parse_group_keys(by: GroupKeys) -> dict[str, int]:
    """Map each key in `by` to the width of its bands or blocks, or to 0 if it has none."""
    widths: dict[str, int] = {}
    for text in (part.strip() for item in to_list(by) for part in str(item).lower().split(",")):
        name, match = text.partition(":")[0], _KEY_SYNTAX.fullmatch(text)
        width = _DEFAULT_BAND_MONTHS if text == "age" else 0
        if match:
            years, months, count = (int(match[part] or 0) for part in ("years", "months", "count"))
            width += 12 * years + months + count
        if not match or (name in SCALE_NAMES and not width):
            hint = "" if name in _KEY_NAMES else suggest(name, _KEY_NAMES)
            choices = "age:3m, age:1y, child, speaker, file, transcript, lines:N or utterances:N"
            remedy = f"{hint} Use {choices}, with numbers >= 1.".strip()
            raise InputError(f"cannot group by {text!r}", remedy, code="invalid-argument")
        if widths.setdefault(name, width) != width or len(widths.keys() & SCALE_NAMES) > 1:
            cause = f"by takes only one of age, lines and utterances, got a second one: {text}"
            raise InputError(cause, "Remove one of them.", code="conflicting-options")
    return widths


def group_utterances(corpus: PreparedCorpus, widths: dict[str, int]) -> Grouping:
    """Split `corpus` by all keys of `widths`, a non-empty result of `parse_group_keys`.

    The settings `types` and `min_count` apply within each group.
    """
    complete, settings = corpus.unfiltered or corpus, corpus.preparation
    groups, notes = _split_corpus(complete.corpus, widths)
    if complete is corpus:
        return Grouping(corpus, groups, notes)
    filtered = []
    for members in groups:
        columns = complete.string_ids[members.indices], complete.corpus.age[members.indices]
        if (is_kept := select_by_frequency(*columns, settings.types, settings.min_count)).any():
            filtered.append(members._replace(indices=members.indices[is_kept]))
    if not filtered:
        cause = f"min_count is {settings.min_count:,}, but no string is that frequent in one group"
        raise InputError(cause, "Lower --min-count, or use larger groups.", code="empty-selection")
    note = "--types and --min-count apply within each group, so the groups do not sum to the whole."
    if empty_count := len(groups) - len(filtered):
        note += f" Left without utterances, and omitted: {format_count(empty_count, 'group')}."
    return Grouping(complete, filtered, (*notes, note))


def _split_corpus(corpus: Corpus, widths: dict[str, int]) -> tuple[list[Members], tuple[str, ...]]:
    """Return the groups, which partition `corpus`, and the notes on them.

    Speaker codes repeat across children, line numbers across files and transcript names across
    tables, so each of these keys adds its outer key if that has several values.
    """
    children = identify_children(corpus)
    columns = {"child": children, "speaker": corpus.speaker.fill_empty(corpus.role)}
    columns |= {"file": corpus.file, "transcript": corpus.transcript.fill_empty(corpus.file)}
    names = set(widths)
    if "speaker" in names and len(children.values) > 1:
        names.add("child")
    has_file_numbering = "lines" in names or (
        "transcript" in names and corpus.transcript.mask(bool).any()
    )
    if has_file_numbering and np.ptp(corpus.file.codes):
        names.add("file")

    partitions: dict[str, _Partition] = {}
    group_ids = np.zeros(len(corpus), np.intp)
    for name in sorted(names, key=_KEY_NAMES.index):
        if name == "age":
            partition = _split_by_age(corpus.age, widths[name])
        elif name in SCALE_NAMES:
            numbers = (
                corpus.line.astype(np.intp) if name == "lines" else _number_within_groups(group_ids)
            )
            partition = _split_into_blocks(numbers, widths[name])
        else:
            partition = _split_by_value(name, columns[name])
        partitions[name] = partition
        combined = group_ids * (partition.codes.max() + 1) + partition.codes
        group_ids = np.unique(combined, return_inverse=True)[1]

    scale = next((name for name in SCALE_NAMES if name in names), None)
    groups = []
    for indices in np.split(group_ids.argsort(stable=True), np.bincount(group_ids).cumsum()[:-1]):
        codes = {name: int(partition.codes[indices[0]]) for name, partition in partitions.items()}
        keys = {name: partitions[name].format_label(code) for name, code in codes.items()}
        start = stop = None
        if scale and not (scale == "age" and np.isnan(corpus.age[indices[0]])):
            start = codes[scale] * widths[scale] + (scale != "age")
            stop = start + widths[scale]
        groups.append(Members(" ".join(keys.values()), keys, start, stop, indices))
    return groups, tuple(_iter_age_notes(corpus, children, names))


def choose_age_keys(corpus: Corpus) -> list[str]:
    """Return keys for a few age bands, per child if there are few; [] for under two bands."""
    ages = np.unique(corpus.age[~np.isnan(corpus.age)])
    band_counts = {width: len(np.unique(ages // width)) for width in (3, 6, 12, 24)}
    width = next((w for w, count in band_counts.items() if count <= _MAX_DEFAULT_BAND_COUNT), 24)
    if band_counts[width] < 2:
        return []
    is_per_child = 1 < len(identify_children(corpus).values) <= _MAX_DEFAULT_CHILD_COUNT
    return ["child", f"age:{width}m"] if is_per_child else [f"age:{width}m"]


def identify_children(corpus: Corpus) -> Column:
    """Return a label for the target child of each utterance, without unused values.

    Transcripts often omit the child's name. Such a transcript belongs to the only child that its
    directory names, or else to a child that is named after the directory.
    """
    directories = corpus.file.map(lambda file: str(PurePosixPath(file).parent))
    names_by_directory: dict[str, set[str]] = defaultdict(set)

    def record_name(directory: str, name: str) -> str:
        names_by_directory[directory].update(filter(None, [name]))
        return name

    def resolve_name(directory: str, name: str) -> str:
        known = names_by_directory[directory]
        return name or (min(known) if len(known) == 1 else directory)

    names = directories.combine(directories.combine(corpus.child, record_name), resolve_name)
    counts = Counter(PurePosixPath(name).name for name in names.values)

    def shorten_name(name: str) -> str:
        last_part = PurePosixPath(name).name
        return (last_part if counts[last_part] == 1 else name) or "unnamed"

    return names.map(shorten_name)


def format_age(months: int) -> str:
    """Format `months` as `years;months`, as in `2;03`."""
    return f"{months // 12};{months % 12:02}"


def _split_by_value(name: str, column: Column) -> _Partition:
    """Sort the values with numbers in numeric order, and the empty value last."""
    column = column.drop_unused_values()
    if not any(column.values):
        cause = f"cannot group by {name}: the corpus names no {name}s"
        raise InputError(cause, "Use --by utterances:N.", code="missing-metadata")

    def get_sort_key(value: str) -> tuple[bool, str, str]:
        return not value, re.sub(r"\d+", lambda match: match[0].zfill(12), value.casefold()), value

    labels = sorted(column.values, key=get_sort_key)
    ranks = {label: rank for rank, label in enumerate(labels)}
    codes = np.array([ranks[value] for value in column.values])[column.codes]
    return _Partition(codes, lambda code: labels[code] or f"no {name}")


def _split_by_age(ages: Floats, width: int) -> _Partition:
    """Split into bands of `width` months, counted from birth, and a last group without an age."""
    if np.isnan(ages).all():
        cause = "cannot group by age: the corpus does not give the child's age"
        remedy = "If it is in chronological order, use --by lines:N or --by file."
        raise InputError(cause, remedy, code="missing-metadata")
    missing_code = int(np.nanmax(ages) // width) + 1

    def format_band(code: int) -> str:
        ends = dict.fromkeys([code * width, (code + 1) * width - 1])
        return "no age" if code == missing_code else "-".join(map(format_age, ends))

    return _Partition(np.nan_to_num(ages // width, nan=missing_code).astype(np.intp), format_band)


def _split_into_blocks(numbers: Ints, width: int) -> _Partition:
    """Split by `numbers`, which count from 1; shape (utterances,)."""
    codes = np.maximum(numbers - 1, 0) // width
    return _Partition(codes, lambda code: f"{code * width + 1}-{(code + 1) * width}")


def _number_within_groups(group_ids: Ints) -> Ints:
    """Number the utterances of each group from 1, in corpus order."""
    ranks = group_ids.argsort(stable=True).argsort()
    return ranks - compute_offsets(np.bincount(group_ids))[group_ids] + 1


def _iter_age_notes(corpus: Corpus, children: Column, names: set[str]) -> Iterator[str]:
    if "age" not in names:
        return
    if len(children.values) > 1 and names.isdisjoint(("child", "file", "transcript")):
        yield (
            f"The age bands pool {len(children.values):,} children: "
            f"{_list_names(sorted(children.values))}. Add --by child to separate them."
        )
    is_adult = corpus.age >= _MIN_ADULT_AGE_MONTHS
    if is_adult.any() and np.nanmedian(corpus.age) < _MIN_ADULT_AGE_MONTHS:
        files = corpus.file.take(is_adult).drop_unused_values().values
        yield (
            f"The child's age is {format_age(int(corpus.age[is_adult].min()))} or more for "
            f"{format_count(int(is_adult.sum()), 'utterance')} of {_list_names(files)}, which may "
            "be a typing error. The age is used as written."
        )


def _list_names(names: Iterable[str]) -> str:
    names = list(names)
    if len(names) > _MAX_LISTED_NAMES + 1:
        names[_MAX_LISTED_NAMES:] = [f"{len(names) - _MAX_LISTED_NAMES:,} more"]
    return join_names(names)
