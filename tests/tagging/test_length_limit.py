"""An overlong utterance is refused before it is tagged."""

import pytest

import satzbau


def test_long_line_is_refused_before_tagging(write):
    source = write("talk.txt", "der Hund bellt\n" + "der Hund hat den Ball " * 101)
    tasks = []
    with pytest.raises(satzbau.InputError) as raised:
        satzbau.load_corpus(source, progress=lambda task, *_: tasks.append(task))
    assert (raised.value.code, raised.value.line) == ("limit-exceeded", 2)
    assert "Tagging" not in tasks
