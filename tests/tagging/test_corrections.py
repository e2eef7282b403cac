"""The syntax and application of corrections."""

import pytest

import satzbau
from satzbau.core import InputError
from satzbau.core.tagging.correction_syntax import parse_rules
from satzbau.core.tagging.corrections import correct_tags, format_correction, read_corrections

WORDS = ["das", "Essen", "essen", "wir", "im", "ICE", "."]
TAGS = ["ART", "NN", "VVFIN", "PPER", "APPRART", "NE", "$."]


def find_changed_tags(write, text, words=WORDS, tags=TAGS):
    new = correct_tags(read_corrections([write("rules.txt", text)]), [words], [tags])[0]
    return {index: tag for index, tag in enumerate(new) if tag != tags[index]}


@pytest.mark.parametrize(
    ("text", "indices"),
    [
        ("wir -> XY", [3]),
        ("wir\tXY", [3]),
        ("wir->xy  # a comment", [3]),
        ("\ufeff# comment\r\n\r\nwir → XY\r\n", [3]),
        ("essen -> XY", [1, 2]),
        ("Essen -> XY", [1]),
        ('"essen" -> XY', [2]),
        ("ICE -> XY", [5]),
        ("wir|im -> XY", [3, 4]),
        ("[essen] wir -> XY", [2]),
        ("das [essen] -> XY", [1]),
        ("[essen] PPER -> XY", [2]),
        ("[essen] !PPER -> XY", [1]),
        ("essen/V* -> XY", [2]),
        ("-en/NN -> XY", [1]),
        ("~VVINF -> XY", [1, 2]),
        ("^ [_] -> XY", [0]),
        ("[NN|NE] $ -> XY", [5]),
        ("[das] ... im -> XY", [0]),
        ("[das] (NN) (ADV) VVFIN -> XY", [0]),
        ("[das] (essen)* wir -> XY", [0]),
        ("[das] (essen) wir -> XY", []),
        ("@small = wir im\n@small -> XY", [3, 4]),
        ("essen -> XY\n  unless das [_]", [2]),
        ("wir -> NN\nwir -> XY", [3]),
    ],
)
def test_rule_matches_expected_tokens(write, text, indices):
    assert find_changed_tags(write, text) == dict.fromkeys(indices, "XY")


def test_rule_context_stops_at_utterance_boundary(write):
    rules = read_corrections([write("c.txt", "a ... [b] -> NN\na _ _ [b] -> NE\n[a] b -> FM")])
    tags = [["XY"], [], ["XY"], ["XY"], ["XY"]]
    assert correct_tags(rules, [["a"], [], ["b"], ["a"], ["b"]], tags) == tags


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("Wauwau", "correction-syntax"),
        ("Wauwau -> NN NE", "correction-syntax"),
        ("Wauwau -> VVFN", "unknown-tag"),
        ("das ist -> PDS", "correction-syntax"),
        ("[das] [ist] -> PDS", "correction-syntax"),
        ("[der] ICE -> ART", "unknown-tag"),
        ("[das] (ein Ball) -> PDS", "correction-syntax"),
        ("das| -> PDS", "correction-syntax"),
        ("@names -> NE", "undefined-class"),
        ("unless [das] ist", "correction-syntax"),
    ],
)
def test_invalid_rule_reports_code_and_line(write, line, code):
    with pytest.raises(InputError) as caught:
        read_corrections([write("rules.txt", f"# comment\n{line}\n")])
    error = caught.value
    assert (error.code, error.path.name, error.line, error.text) == (code, "rules.txt", 2, line)


@pytest.mark.parametrize("word", ["Ball", "ICE", "NN", "geht's", "a/b", "#1", "unless", "$", "_"])
@pytest.mark.parametrize("context", [0, 2])
def test_format_correction_round_trips(write, word, context):
    words = [",", word, "da", "!"]
    line = format_correction(words, 1, "FM", context)
    assert find_changed_tags(write, line, words, ["$,", "NE", "ADV", "$."]) == {1: "FM"}


def test_correction_that_matches_nothing_gets_a_note(write):
    rules = write("fixes.txt", "# mine\nHund -> NN\nWauwua -> NN\nder -> PDS\n[Hund] singt -> NE\n")
    source = write("talk.txt", "der Hund bellt laut\n")
    for _ in range(2):  # the second result is cached
        notes = satzbau.prepare(source, preparation=satzbau.Preparation(corrections=rules)).notes
        assert [note for note in notes if "at fixes.txt:3 and fixes.txt:5 match nothing" in note]


@pytest.mark.parametrize("text", ["@x = !a b", "@x = a !b", "@x = a|!b", "[a|!b] -> NN"])
def test_misplaced_negation_is_a_syntax_error(text):
    with pytest.raises(InputError) as caught:
        parse_rules(text, "rules.txt")
    assert caught.value.code == "correction-syntax"
