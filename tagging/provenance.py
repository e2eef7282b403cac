"""The record of how a corpus was prepared, and its form in the header of a prepared file."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import PurePath
from typing import Any

from satzbau.core.corpora import PreparedFile
from satzbau.core.tagging.filter_statistics import Funnel, FunnelStep, PreparationOutput
from satzbau.core.tagging.preparation import Preparation

READ_TIME_SETTINGS = ("keep_terminator", "keep_commas", "split")
"""The settings that apply when a prepared file is read, and so are not stored in it."""
_TAGGING_SETTINGS = ("model", "corrections")


@dataclass(frozen=True)
class Provenance:
    """How a corpus was prepared, from its original sources on.

    Where the files of a corpus disagree on a value, the values are joined by `+`.

    Attributes:
        tagger: The origin of the tags; see `PreparationOutput.tagger`.
        funnel: The counts of all steps, including those that prepared files record.
        settings: The settings that are not defaults, as text, with files by name only. Values
            from successive preparations are joined by `>`.
        properties: Further facts, such as the tagset; see `PreparationOutput.properties`.
        generators: The releases that wrote the prepared files among the sources.
        is_edited: Whether a prepared file was changed after it was written.
        is_complete: False if a prepared file does not record its settings and funnel.
    """

    tagger: str
    funnel: Funnel
    settings: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    generators: tuple[str, ...] = ()
    is_edited: bool = False
    is_complete: bool = True

    def format_header(self) -> dict[str, str]:
        """Return the comments that `read_provenance` restores this record from."""
        record = {"settings": self.settings, "properties": self.properties}
        funnel = {"read": self.funnel.read, "steps": self.funnel.steps}
        header = {
            key: json.dumps(value, ensure_ascii=False)
            for key, value in (record | {"funnel": funnel}).items()
        }
        flags = {"edited": self.is_edited, "incomplete": not self.is_complete}
        return {"tagger": self.tagger} | header | {key: "yes" for key in flags if flags[key]}


def build_provenance(output: PreparationOutput, settings: Preparation) -> Provenance:
    """Append the preparation that gave `output` under `settings` to that of its sources."""
    tagger = output.tagger
    own = Provenance(tagger, output.funnel, _format_settings(settings), dict(output.properties))
    if not output.prepared_files:
        return own
    stored = read_provenance(output.prepared_files, output.funnel.read)
    if tagger == "source":
        tagger, inherited = stored.tagger, stored.settings
    else:
        inherited = {k: v for k, v in stored.settings.items() if k not in _TAGGING_SETTINGS}
    merged = inherited | {
        name: ">".join(dict.fromkeys([inherited.get(name, value), value]))
        for name, value in own.settings.items()
    }
    steps = (step for step in output.funnel.steps if step.changed or step.dropped)
    funnel = Funnel(stored.funnel.read, (*stored.funnel.steps, *steps))
    properties = stored.properties | own.properties
    return replace(stored, tagger=tagger, funnel=funnel, settings=merged, properties=properties)


def read_provenance(files: Sequence[PreparedFile], utterance_count: int = 0) -> Provenance:
    """Combine the headers of `files`, which must not be empty.

    Args:
        files: The prepared files of a corpus.
        utterance_count: The size of the corpus, if it also has sources that are not prepared.
    """
    parts = list(map(_read_file, files))
    if (other_count := utterance_count - sum(file.utterance_count for file in files)) > 0:
        parts.append(Provenance("source", Funnel(other_count)))
    return _merge(parts)


def _format_settings(settings: Preparation) -> dict[str, str]:
    names = (f.name for f in fields(settings) if f.name not in ("tagger", *READ_TIME_SETTINGS))
    values = {name: getattr(settings, name) for name in names}
    values["model"] = settings.model and PurePath(settings.model)
    defaults = Preparation()
    return {k: format_setting(v) for k, v in values.items() if v != getattr(defaults, k)}


def format_setting(value: object) -> str:
    """Format the value of a setting. A path is reduced to its name."""
    if isinstance(value, tuple):
        return ",".join(map(format_setting, value))
    return value.name if isinstance(value, PurePath) else str(value)


def _read_file(file: PreparedFile) -> Provenance:
    """Merge the headers of `file`, and count the utterances that were since removed or added."""
    stored = _merge(list(map(_parse_header, file.headers)))
    read, steps = stored.funnel.read, stored.funnel.steps
    removed_count = stored.funnel.kept - file.utterance_count
    if removed_count > 0:
        steps += (FunnelStep("edited", 0, removed_count),)
    funnel = Funnel(read + max(0, -removed_count), steps)
    return replace(stored, funnel=funnel, is_edited=stored.is_edited or file.is_edited)


def _parse_header(header: Mapping[str, str]) -> Provenance:
    """Parse one header. A missing or damaged record gives the tagger and an empty funnel."""
    generators = (header["generator"],) if header.get("generator") else ()
    minimal = Provenance(header.get("tagger") or "source", Funnel(0), generators=generators)
    try:
        counts = json.loads(header["funnel"])
        steps = (FunnelStep(str(name), int(a), int(b)) for name, a, b in counts["steps"])
        funnel = Funnel(int(counts["read"]), tuple(steps))
        settings, properties = (_parse_mapping(header[key]) for key in ("settings", "properties"))
    except KeyError, TypeError, ValueError, OverflowError:
        return replace(minimal, is_complete=False)
    if funnel.kept < 0 or any(min(step.changed, step.dropped) < 0 for step in funnel.steps):
        return replace(minimal, is_complete=False)
    flags = "edited" in header, "incomplete" not in header
    return Provenance(minimal.tagger, funnel, settings, properties, generators, *flags)


def _parse_mapping(text: str) -> dict[str, str]:
    mapping: dict[Any, Any] = dict(json.loads(text))
    return {str(key): str(value) for key, value in mapping.items()}


def _merge(parts: Sequence[Provenance]) -> Provenance:
    """Combine the records of corpora that are read as one."""
    settings = {
        name: _join_distinct(part.settings.get(name, "default") for part in parts)
        for name in dict.fromkeys(name for part in parts for name in part.settings)
    }
    properties = {
        name: _join_distinct(part.properties[name] for part in parts if name in part.properties)
        for name in dict.fromkeys(name for part in parts for name in part.properties)
    }
    return Provenance(
        _join_distinct(part.tagger for part in parts),
        _sum_funnels([part.funnel for part in parts]),
        settings,
        properties,
        tuple(dict.fromkeys(name for part in parts for name in part.generators)),
        any(part.is_edited for part in parts),
        all(part.is_complete for part in parts),
    )


def _join_distinct(values: Iterable[str]) -> str:
    return "+".join(dict.fromkeys(values))


def _sum_funnels(funnels: Sequence[Funnel]) -> Funnel:
    """Add the counts of corresponding steps, keeping the order of each funnel's steps."""
    keys: list[tuple[str, int]] = []
    changed: Counter[tuple[str, int]] = Counter()
    dropped: Counter[tuple[str, int]] = Counter()
    for funnel in funnels:
        index, occurrences = 0, Counter[str]()
        for step in funnel.steps:
            occurrences[step.name] += 1
            if (key := (step.name, occurrences[step.name])) not in keys:
                keys.insert(index, key)
            index = keys.index(key) + 1
            changed[key] += step.changed
            dropped[key] += step.dropped
    steps = tuple(FunnelStep(key[0], changed[key], dropped[key]) for key in keys)
    return Funnel(sum(funnel.read for funnel in funnels), steps)
