"""Tests of text decoding."""

import pytest

from satzbau.core import InputError
from satzbau.core.textio import decode, read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("text", ["", "a", "grün", "süß\n", "„Öl“ für 5 €\n" * 500, "[<&*]" * 99])
def test_supported_encodings_round_trip(text, encoding):
    assert decode(text.encode(encoding), "a.txt") == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_late_umlaut_in_large_file_is_decoded(encoding):
    text = "ja\n" * 3_500_000 + "grün\n" + "ja\n" * 1000
    assert decode(text.encode(encoding), "a.txt")[-3010:] == text[-3010:]


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize(
    "text", ["Die Bären mögen süße Äpfel", "“Öl” für 5 €", "我们", "güzel\nşu"]
)
def test_stray_byte_leaves_utf8_intact(text, bom):
    data = f"{bom}{text}\n{text} ".encode() + "grün\ngrün".encode("cp1252")
    assert decode(data, "a.txt") == f"{text}\n{text} grün\ngrün"


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_clean_text_is_not_repaired(encoding):
    text = "viel Spaß…\n„Gruß“\ngroß– klein\nweiß\xa0ich\n»süß«\nschön"
    assert decode(text.encode(encoding), "a.txt") == text


def test_line_endings_and_accents_are_normalised():
    assert decode("a\r\nb\ru\u0308\n\ufeffc".encode(), "a.txt") == "a\nb\nü\nc"


@pytest.mark.parametrize("data", [b"PK\3\4\0\0", b"\x81\x8d\0"])
def test_binary_data_is_rejected(data):
    with pytest.raises(InputError) as raised:
        decode(data, "a.txt")
    assert (raised.value.code, raised.value.path) == ("not-text", "a.txt")


@pytest.mark.parametrize(("name", "code"), [("a.txt", "file-not-found"), ("", "unreadable-file")])
def test_read_error_reports_code_and_path(tmp_path, name, code):
    with pytest.raises(InputError) as raised:
        read_text(tmp_path / name)
    assert (raised.value.code, str(raised.value.path)) == (code, str(tmp_path / name))
