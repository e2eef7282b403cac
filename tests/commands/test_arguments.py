"""Invalid arguments of the public functions raise an InputError that names the parameter."""

from pathlib import Path

import pytest

import satzbau


@pytest.mark.parametrize(
    ("function", "arguments", "parameter"),
    [
        ("parse", {"text": 3}, "text"),
        ("parse", {"text": Path("c.tags")}, "text"),
        ("parse", {"text": []}, "text"),
        ("parse", {"text": ["NN", None]}, "text"),
        ("parse", {"text": "NN", "k": 2.5}, "k"),
        ("parse", {"text": "NN", "k": 10**6}, "k"),
        ("parse", {"text": "NN", "train": True}, "corpus"),
        ("parse", {"text": "NN", "grammar": None}, "grammar"),
        ("coverage", {"grammar": ["sov", "svo"]}, "grammar"),
        ("coverage", {"preparation": {"clean": False}}, "preparation"),
        ("coverage", {"seed": None}, "seed"),
        ("generate", {"seed": None}, "seed"),
        ("generate", {"n": 10**8}, "n"),
        ("generate", {"min_length": 600}, "min_length"),
        ("check", {"suite": ["NN"]}, "suite"),
        ("export", {"to": None}, "nltk, lark"),
        ("search", {"pattern": None}, "pattern"),
        ("search", {"parsed": "no"}, "parsed"),
    ],
)
def test_invalid_argument_error_names_parameter(function, arguments, parameter):
    with pytest.raises(satzbau.InputError, match=rf"\b{parameter}\b"):
        getattr(satzbau, function)(**{"grammar": "sov"} | arguments)
