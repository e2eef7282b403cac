"""Tests of the size limits, and fuzz tests of the compiler."""

import random
import subprocess
import sys

import pytest

from satzbau.core import InputError, grammars
from satzbau.core.grammars import compile_text, limits, load_grammar_file


def format_optional_symbols(count, name="a"):
    return " ".join(f"'{name}{n}'?" for n in range(count))


def format_nested_rule(depth):
    return "S -> " + "('a' " * depth + ")?" * depth


OVERSIZED_GRAMMARS = {
    "optional.cfg": (f"S -> {format_optional_symbols(60)}", "limit of 100,000"),
    "choices.cfg": ("S -> " + "('a' | 'b') " * 60, "limit of 100,000"),
    "long.cfg": (f"S -> {format_optional_symbols(15)} " + "'b' " * 5000, "limit of 5,000,000"),
    "same.cfg": ("S -> " + "'a'? " * 5000, "limit of 5,000,000"),
    "nested.cfg": (format_nested_rule(5000), "limit of 50"),
    "optional.lark": ("start: " + format_optional_symbols(60).replace("'", '"'), "limit of 5,000"),
    "repeat.lark": ('start: ("a" | "b")~40', "limit of 5,000"),
    "template.lark": ('t{x}: x | t{t{x}}\nstart: t{"a"}', "nests templates"),
    "terminals.lark": (
        "".join(f"T{n}: T{n + 1} T{n + 1}\n" for n in range(40)) + 'T40: "a"\nstart: T0',
        "limit of 200,000",
    ),
}
RESOURCE_LIMITED_SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
from satzbau.core import InputError, grammars
for path in sys.argv[1:]:
    try:
        print(grammars.load_grammar_file(path))
    except InputError as error:
        print(error.code, str(error).splitlines()[0])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_oversized_grammars_are_rejected_within_resource_limits(write):
    paths = [write(name, text) for name, (text, _) in OVERSIZED_GRAMMARS.items()]
    command = [sys.executable, "-c", RESOURCE_LIMITED_SCRIPT, *paths]
    messages = subprocess.check_output(command, text=True, timeout=300).splitlines()
    for path, message, (_, cause) in zip(paths, messages, OVERSIZED_GRAMMARS.values(), strict=True):
        assert message.startswith(f"limit-exceeded {path}:1: ")
        assert cause in message


def test_symbol_limit_applies_to_whole_grammar(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EXPANDED_SYMBOLS", 10_000)
    with pytest.raises(InputError, match="limit of 10,000") as caught:
        compile_text("\n".join(f"S -> {format_optional_symbols(6, n)}" for n in range(100)))
    # Each line generates 1 + 4 + 12 + 32 + 80 + 192 = 321 symbols, so line 32 exceeds 10,000.
    assert (caught.value.code, caught.value.line) == ("limit-exceeded", 32)


def test_grammars_within_limits_compile():
    assert (
        len(compile_text(format_nested_rule(limits.MAX_NESTING_DEPTH)).rules)
        == limits.MAX_NESTING_DEPTH + 1
    )
    assert len(compile_text(f"S -> {format_optional_symbols(12)}").rules) == 2**12
    assert len(compile_text("S -> " + "'a'? " * 40).rules) == 41


def test_include_depth_is_limited(write):
    depth = limits.MAX_INCLUDE_DEPTH + 1
    paths = [write(f"{n}.cfg", f"%include {n + 1}.cfg") for n in range(depth)]
    write(f"{depth}.cfg", format_nested_rule(limits.MAX_NESTING_DEPTH))
    assert len(load_grammar_file(paths[1]).files) == depth
    with pytest.raises(InputError, match=rf"{depth - 1}\.cfg:1: .*limit of {depth - 1}"):
        load_grammar_file(paths[0])


def test_long_chains_need_no_recursion():
    chain = "\n".join(f"A{n} -> A{n + 1}" for n in range(5000)) + "\nA5000 -> A0 | 'a'"
    assert [fault.kind for fault in grammars.find_faults(compile_text(chain))] == ["cycle"]
    assert len(compile_text("S -> " + "\n | ".join(f"'{n}'" for n in range(5000))).rules) == 5000


SEEDS = {
    "g.cfg": [
        "%include 'stts.cfg'\n%start S\nS -> NP (VVFIN | VAFIN)+ $.? # c\n | S\n"
        "NP -> ART? NN* \\\n NE",
        "#satzbau: %helper A B+\nS -> A 'b' [0.5] | [0.5]\n"
        '#satzbau: %helper A B+\nA -> "a" [1.0]',
    ],
    "g.lark": ['?start: a+ [B] "c"~2 -> x\na: B | /d/ | t{a}\nt{x}: x\nB: "b" | "e"\n%ignore " "'],
}
FRAGMENTS = [
    *"()[]{}|?*+'\"#%\\\n\r\t $.,:/~-<>→‘’“ε\0\x0c\x85\u2028\ufeff٣²",
    *["->", "%include ", "%start ", "%terminals ", "%helper ", "%import ", "[0.5]", "[1e999]"],
    *["S", "NN", "g.cfg", "..", "''", "%declare X\n"],
]


@pytest.mark.parametrize(("name", "iterations"), [("g.cfg", 3000), ("g.lark", 500)])
def test_fuzzing_gives_a_grammar_or_an_input_error(tmp_path, name, iterations):
    rng, compiled_count = random.Random(0), 0
    for _ in range(iterations):
        text = rng.choice(SEEDS[name])
        for _ in range(rng.randint(1, 3)):
            offset = rng.randrange(len(text) + 1)
            fragment = rng.choice(
                [rng.choice(FRAGMENTS), "", text[rng.randrange(offset + 1) : offset]]
            )
            text = text[:offset] + fragment + text[offset + rng.choice([0, 0, 1, 5]) :]

        def read(path, text=text):
            if path != tmp_path / name:
                raise InputError("no such file", code="file-not-found", path=path)
            return text

        try:
            grammar = load_grammar_file(tmp_path / name, read=read)
            grammars.find_faults(grammar)
            grammars.to_lark(grammar)
            exported = grammars.to_text(grammar)
        except InputError as error:
            assert error.path and error.cause and str(error)
        else:
            compiled_count += 1
            assert len(compile_text(exported).rules) == len(grammar.rules), text
    assert iterations / 20 < compiled_count < iterations
