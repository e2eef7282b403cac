"""Removal of CHAT transcription codes: retracings, replacements, pauses and events."""

import re
from collections.abc import Sequence
from itertools import filterfalse

lazy from pylangacq import CHAT

from satzbau.core.corpora.corpus import Column

# pylangacq silently drops xxx, which would make the utterance look complete. This private-use
# prefix makes it pass as a word; the tokeniser removes the prefix.
_ESCAPE_PREFIX = "\ue000"
_UNINTELLIGIBLE = re.compile(r"(?<=[\s<])(?:xxx?|yyy?|www)\b")
# Markup that pylangacq misparses: numbered overlaps, underlining, and the Greek letters for
# laughing and yawning. It also drops punctuation that is attached to a code.
_OVERLAYS = re.compile(r"[⌈⌉⌊⌋]\d?|[\x01-\x04ἩΫ]")
_ATTACHED_PUNCTUATION = re.compile(r"[.?!,](?<=[\w\])>].)(?=\s)")
# Codes that pylangacq leaves in a word: repeated sounds, part of speech, stress and lengthening.
_WORD_CODES = re.compile(r"↫[^↫\s]*↫|\$[a-z][\w:]*|[ˈˌ]|:(?<=\S:)(?!(?<=\d:)\d)")
_BRACKET = re.compile(r"\[[^][]*\]|\+<|[][<>]")
_MAX_NESTING_DEPTH = 20
# Most tiers have only words, with omitted sounds as in is(t), and need no parser.
_LETTERS = "[a-zA-ZÀ-ÖØ-öø-ɏ]++"
_PLAIN_TIER = re.compile(rf"(?:(?:{_LETTERS}|\({_LETTERS}\))++ (?:, )?+)++[.?!]")
_CHAT_MARKUP = re.compile(
    r"\[(?:/+[-?]?\]|[:=*+%-]+ |[*!?<>]\])|&[-+=]\w|\(\.+\)|@[a-z]+\b(?!\.\w)"
)


def extract_spoken_words(tiers: Sequence[str]) -> list[str]:
    """Return the words and punctuation of each main tier, separated by spaces."""
    coded = list(filterfalse(_PLAIN_TIER.fullmatch, tiers))
    spoken = dict(zip(coded, _parse_tiers(coded), strict=True))
    return [spoken[t] if t in spoken else t.replace("(", "").replace(")", "") for t in tiers]


def _parse_tiers(tiers: Sequence[str]) -> list[str]:
    text = _OVERLAYS.sub("", "".join(f"*X:\t{_balance_brackets(tier)}\n" for tier in tiers))
    text = _ATTACHED_PUNCTUATION.sub(r" \g<0>", text)
    text = _UNINTELLIGIBLE.sub(rf"{_ESCAPE_PREFIX}\g<0>", text)
    utterances = CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None).utterances()
    lines = [
        " ".join([token.word for token in utterance.tokens or ()])
        for _, utterance in zip(tiers, utterances, strict=True)
    ]
    spoken = _WORD_CODES.sub("", "".join(f"{line} \n" for line in lines))
    return spoken.replace("„ ", ", ").split("\n")[:-1]


def _balance_brackets(tier: str) -> str:
    """Replace unpaired or too deeply nested brackets, which crash pylangacq, with spaces."""
    open_positions: list[int] = []
    unpaired = []
    for match in _BRACKET.finditer(tier):
        if match[0] == "<" and len(open_positions) < _MAX_NESTING_DEPTH:
            open_positions.append(match.start())
        elif match[0] == ">" and open_positions:
            open_positions.pop()
        elif len(match[0]) == 1:
            unpaired.append(match.start())
    if not (dropped := {*open_positions, *unpaired}):
        return tier
    return "".join(" " if index in dropped else char for index, char in enumerate(tier))


def strip_chat_codes(text: Column) -> Column:
    """Strip the codes from those lines of `text` that contain CHAT markup."""
    joined_text = "\n".join(text.values)
    if not any(char in joined_text for char in "[&(@"):
        return text
    chat_lines = list(filter(_CHAT_MARKUP.search, text.values))
    if not chat_lines:
        return text
    spoken = dict(zip(chat_lines, extract_spoken_words(chat_lines), strict=True))
    return text.map(lambda line: spoken.get(line, line))
