"""Fixtures that write, read and tabulate small corpora."""

import pytest

from satzbau.core import corpora

HEADERS = """@UTF8
@Begin
@Languages:\tdeu, eng
@Participants:\tCHI Leo Target_Child, MOT Mother, WIL Wilhelmine Sister
@ID:\tdeu|test|CHI|2;03.15|male|||Target_Child|||
@ID:\tdeu|test|MOT|30;|female|||Mother|||
@ID:\tdeu|test|WIL|0;02.|female|||Sister|||
"""


@pytest.fixture
def make_chat():
    """Return a function that wraps lines in a CHAT transcript, starting at line 8."""
    return lambda *lines: HEADERS + "".join(f"{line}\n" for line in lines) + "@End\n"


@pytest.fixture
def read_file(tmp_path):
    """Return a function that saves text or bytes under a file name and reads the file."""

    def write_and_read(name, content, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return corpora.read_sources([path], **options)

    return write_and_read


@pytest.fixture
def get_rows():
    """Return a function that lists fields per utterance, with tokens joined and NaN as None."""

    def get_value(corpus, name, index):
        if name in ("words", "tags"):
            return " ".join(getattr(corpus, f"{name}_of")(index))
        value = getattr(corpus, name)[index]
        return None if value != value else value

    def list_rows(corpus, names="words tags speaker role language terminator text line age"):
        table = [[get_value(corpus, name, i) for name in names.split()] for i in range(len(corpus))]
        return [tuple(row) if len(row) > 1 else row[0] for row in table]

    return list_rows
