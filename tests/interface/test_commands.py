"""Snapshot tests of each command's options, exit codes, JSON keys, table names and plot names.

expected/commands/ has one file per command; snapshots.py explains how to regenerate it. Only the
section `[invocations]` is written by hand. Each of its lines is an exit code and a command line,
which runs in a copy of inputs/. The output sections are the union over these lines, so a key that
depends on an option needs an invocation with that option.
"""

import inspect
import io
import json
import os
import shlex
import sys
from contextlib import contextmanager, suppress
from dataclasses import fields
from itertools import islice
from pathlib import Path
from threading import Event, Timer
from types import SimpleNamespace

import click
import pytest

import satzbau

# THE ONLY INTERNAL IMPORT of tests/interface: the click group, and the function that runs an
# argument list and returns the exit code.
from satzbau.cli import main as cli_module
from tests.interface.snapshots import EXPECTED_DIRECTORY, assert_sections_match, read_sections

ROOT_GROUP, run_cli = cli_module.satzbau, cli_module.run

WATCH_TIMEOUT_SECONDS = 120
MONITORING_TOOL_ID = 4
# Values for options that would reject the default test value.
OPTION_VALUES = {
    "--age": "24-30",
    "--language": "deu",
    "--layout": "lines",
    "--model": "value --tagger stanza",
    "--plot": "plot.svg",
    "--pseudocount": "0.5",
    "--skip": "fragments",
}


def find_commands(group, prefix=""):
    """Yield (name, command) for each leaf command of `group`, as in ("audit sample", ...)."""
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from find_commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


COMMANDS = dict(find_commands(ROOT_GROUP))


def get_function_name(command_name):
    return command_name.replace(" ", "_").replace("-", "_")


def get_snapshot_path(command_name):
    return EXPECTED_DIRECTORY / "commands" / f"{get_function_name(command_name)}.txt"


def read_invocations(command_name):
    lines = read_sections(get_snapshot_path(command_name))["invocations"]
    return [(int(code), arguments) for code, *arguments in map(shlex.split, lines)]


class CallIntercepted(BaseException):
    """Aborts a command on entry to its Python function."""


@contextmanager
def record_call(command_name, *, abort=False):
    """Record the `arguments` and the `result` of the command's public function.

    sys.monitoring observes the code object, so it does not matter how the caller imports it.
    """
    function = inspect.unwrap(getattr(satzbau, get_function_name(command_name)))
    call = SimpleNamespace(arguments=None, result=None)

    def record_arguments(code, offset):
        variables = sys._getframe(1).f_locals
        call.arguments = {name: variables[name] for name in inspect.signature(function).parameters}
        if abort:
            raise CallIntercepted

    def record_result(code, offset, result):
        call.result = result

    monitoring, events = sys.monitoring, sys.monitoring.events
    monitoring.use_tool_id(MONITORING_TOOL_ID, "interface tests")
    try:
        monitoring.register_callback(MONITORING_TOOL_ID, events.PY_START, record_arguments)
        monitoring.register_callback(MONITORING_TOOL_ID, events.PY_RETURN, record_result)
        event_mask = events.PY_START | events.PY_RETURN
        monitoring.set_local_events(MONITORING_TOOL_ID, function.__code__, event_mask)
        with suppress(CallIntercepted):
            yield call
    finally:
        monitoring.free_tool_id(MONITORING_TOOL_ID)


def format_value(value):
    """Return a repr that is the same for a list and a tuple, and for a str and a Path."""
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    return repr(os.fspath(value) if isinstance(value, os.PathLike) else value)


def capture_arguments(command_name, arguments):
    """Return {parameter: formatted value} of the Python call that `arguments` cause."""
    with record_call(command_name, abort=True) as call:
        run_cli([*command_name.split(), *arguments])
    assert call.arguments is not None, f"{command_name} {arguments} did not call its function"
    values = {}
    for name, value in call.arguments.items():
        if isinstance(value, satzbau.Preparation):
            values |= {f"{name}.{item.name}": getattr(value, item.name) for item in fields(value)}
        elif not callable(value):
            values[name] = value
    return {name: format_value(value) for name, value in values.items()}


def get_labels(command):
    """Return {parameter: label}. An argument's label is its position, since its name is private."""
    arguments = [item for item in command.params if isinstance(item, click.Argument)]
    return {
        item: f"argument{arguments.index(item) + 1}"
        if item in arguments
        else " ".join([*sorted(item.opts, key=len, reverse=True), *item.secondary_opts])
        for item in command.params
    }


def describe_parameter(parameter):
    info = parameter.to_info_dict()
    kind = info["type"]
    if info.get("is_flag"):
        words = ["flag"]
    elif "choices" in kind:
        words = ["|".join(kind["choices"]), *([] if kind["case_sensitive"] else ["ignore-case"])]
    else:
        words = ["integer" if kind["param_type"].startswith("Int") else "text"]
        words += [f"{key}={kind[key]}" for key in ("min", "max") if kind.get(key) is not None]
    if parameter.required:
        words.append("required")
    if parameter.multiple or parameter.nargs == -1:
        words.append("repeatable")
    if info["default"] is not None:
        words.append(f"default={format_value(info['default'])}")
    return " ".join(words)


def build_test_arguments(parameter, label, text):
    """Return argument lists that each set `parameter`. `text` is the value for free text."""
    if isinstance(parameter, click.Argument):
        return [[f"{text}-{label}"]]
    flag = label.split()[0]
    if parameter.is_flag:
        return [[name] for name in (flag, *parameter.secondary_opts)]
    if isinstance(parameter.type, click.Choice):
        return [[flag, choice] for choice in parameter.type.choices]
    is_integer = isinstance(parameter.type, click.types.IntParamType)
    return [[flag, *OPTION_VALUES.get(flag, "7" if is_integer else text).split()]]


def collect_key_paths(value, prefix=""):
    """Yield the path of each key in the JSON `value`, as in `grammars[].strict.noise_share`."""
    if isinstance(value, dict):
        for key, item in value.items():
            path = f"{prefix}.{key}" if prefix else key
            yield path
            yield from collect_key_paths(item, path)
    elif isinstance(value, list):
        for item in value:
            yield from collect_key_paths(item, f"{prefix}[]")


def describe_results(results, get_prefix=lambda result: ""):
    """Return the output sections of a snapshot for the union of `results`."""
    keys = (collect_key_paths(result.to_dict(), get_prefix(result)) for result in results)
    return {
        "json keys": sorted(set().union(*keys)),
        "tables": sorted({name for result in results for name in result.tables}),
        "plots": sorted({name for result in results for name in result.plots}),
    }


def test_each_command_has_one_snapshot():
    stored_paths = set((EXPECTED_DIRECTORY / "commands").iterdir())
    assert stored_paths == set(map(get_snapshot_path, COMMANDS))


@pytest.mark.parametrize("name", COMMANDS)
def test_options_match_snapshot(name):
    labels = get_labels(COMMANDS[name])
    lines = [f"{label}: {describe_parameter(item)}" for item, label in labels.items()]
    assert_sections_match(get_snapshot_path(name), {"options": sorted(lines)})


@pytest.mark.parametrize("name", COMMANDS)
def test_options_reach_python_function(name):
    """Record the call for a minimal command line, and what each option changes in that call."""
    labels = get_labels(COMMANDS[name])
    # These commands require either the optional argument or --grammar.
    has_grammar_argument = name in ("check", "watch")
    minimal = {
        label: build_test_arguments(item, label, "required")[0]
        for item, label in labels.items()
        if item.required or (has_grammar_argument and label == "argument1")
    }
    defaults = capture_arguments(name, [word for words in minimal.values() for word in words])
    lines = []
    for item, label in labels.items():
        if label == "--table" or (label == "--format" and name != "parse"):
            continue  # They only select output, and a wrong value is rejected before the call.
        for arguments in build_test_arguments(item, label, "value"):
            parts = minimal | {label: arguments}
            if has_grammar_argument and label == "--grammar -g":
                del parts["argument1"]
            actual = capture_arguments(name, [word for words in parts.values() for word in words])
            changes = [f"{key}={value}" for key, value in actual.items() if defaults[key] != value]
            if changes:
                lines.append(f"{' '.join(arguments)} -> {', '.join(sorted(changes))}")
            elif arguments[0] not in ("--json", "--format", "--plot"):
                lines.append(f"{' '.join(arguments)} -> the default call")
    sections = {
        "default call": sorted(f"{key}={value}" for key, value in defaults.items()),
        "option effects": sorted(lines),
    }
    assert_sections_match(get_snapshot_path(name), sections)


def run_invocations(name, capsys, monkeypatch):
    """Run the invocations of the command `name`, check their exit codes, and return the results."""
    if name == "cache":  # Its invocations clear the cache, which the other tests share.
        monkeypatch.setenv("SATZBAU_CACHE", str(Path("cache").resolve()))
    results = []
    for expected_code, arguments in read_invocations(name):
        # A trailing `< KEYS` supplies standard input.
        keys = arguments[-1] if "<" in arguments else ""
        arguments = arguments[:-2] if keys else arguments
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(keys.encode())))
        with record_call(name) as call:
            code = run_cli([*arguments, "--json"])
        stdout, stderr = capsys.readouterr()
        assert code == expected_code, (arguments, stderr)
        if code == 2:
            assert stderr and not stdout
        elif call.result is not None:
            assert json.loads(stdout) == call.result.to_dict()
            assert call.result.ok == (code == 0)
            results.append(call.result)
    return results


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "watch"])
def test_exit_codes_and_output_match_snapshot(name, capsys, monkeypatch):
    results = run_invocations(name, capsys, monkeypatch)
    assert_sections_match(get_snapshot_path(name), describe_results(results))


def test_watch_events_match_snapshot():
    """Save another grammar and then an invalid one. Key paths start with the event's name."""
    path, stop, updates = Path("final.cfg"), Event(), []
    versions = [Path("medial.cfg").read_text(encoding="utf-8"), "S -> ("]
    timer = Timer(WATCH_TIMEOUT_SECONDS, stop.set)
    timer.start()
    try:
        for update in satzbau.watch(path, suite="failing.suite", stop=stop):
            updates.append(update)
            if update.event == "advice":
                path.write_text(versions.pop(0), encoding="utf-8")
            elif update.event == "error":
                break
    finally:
        timer.cancel()
    assert [update.event for update in updates] == ["coverage", "scores", "advice"] * 2 + ["error"]
    preparation = satzbau.Preparation(corrections=["wrong_tags.txt"])
    updates += islice(satzbau.watch("medial.cfg", "repeated.txt", preparation=preparation), 3)
    sections = describe_results(updates, lambda update: update.event)
    assert_sections_match(get_snapshot_path("watch"), sections)


def test_watch_prints_json_lines_until_interrupted(monkeypatch):
    class InterruptingStream(io.StringIO):
        def write(self, text):
            count = super().write(text)
            if text.endswith("\n"):
                raise KeyboardInterrupt
            return count

    for expected_code, arguments in read_invocations("watch"):
        monkeypatch.setattr(sys, "stdout", stream := InterruptingStream())
        assert run_cli([*arguments, "--json"]) == expected_code
        events = [json.loads(line)["event"] for line in stream.getvalue().splitlines()]
        assert events == (["coverage"] if expected_code == 0 else [])


@pytest.mark.parametrize("name", COMMANDS)
def test_help_exits_with_0_and_unknown_option_with_2(name):
    codes = [run_cli([*name.split(), option]) for option in ("--help", "-h", "--unknown")]
    assert codes == [0, 0, 2]


def test_root_options(capsys):
    assert run_cli(["--version"]) == 0
    assert capsys.readouterr().out == f"satzbau {satzbau.__version__}\n"
    assert [run_cli([argument]) for argument in ("--help", "-h", "unknown")] == [0, 0, 2]


@pytest.mark.parametrize(("output_format", "method"), [("csv", "to_csv"), ("latex", "to_latex")])
def test_output_options_select_table_and_write_plot(output_format, method, capsys):
    options = ["--format", output_format, "--table", "rules", "--plot", "plot.svg"]
    with record_call("coverage") as call:
        assert run_cli(["coverage", "-g", "medial.cfg", "-c", "utterances.txt", *options]) == 0
    assert capsys.readouterr().out == getattr(call.result.tables["rules"], method)()
    assert "<svg" in Path("plot.svg").read_text(encoding="utf-8")
