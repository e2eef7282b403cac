"""Sentence boundaries in running text, and the periods that are part of a word."""

import re

WORD_PERIOD = "\u2024"
"""Replaces a period that belongs to an abbreviation or an ordinal number."""

_TITLES = frozenset({"dr", "prof", "hr", "fr", "st", "mr", "mrs", "ms"})
_ABBREVIATIONS = _TITLES | {
    *("abb", "abs", "allg", "bd", "bspw", "bzgl", "bzw", "ca", "evtl", "exkl", "geb", "gegr"),
    *("ggf", "ggü", "hrsg", "inkl", "insb", "kap", "lt", "mind", "mio", "mrd", "nr", "sog"),
    *("tel", "vgl", "vs", "zb", "zzgl", "cf", "approx"),
}
# These can also end a sentence.
_FINAL_ABBREVIATIONS = frozenset({"usw", "etc", "usf", "jh", "jhd", "std", "min", "sek", "str"})
_SPACED_ABBREVIATION = re.compile(
    r"\b(?:[zZ]\. [BT]|[uU]\. [aäU]|[dD]\. h|[vV]\. a|o\. [äÄ]|s\. [ou]|i\. d\. R|e\. g|i\. e)\."
)
_SPACED_ABBREVIATION_END = re.compile(r"\. \w\.")  # a literal prefix makes the search fast
_DOTTED_ABBREVIATION = re.compile(r"(?:[^\W\d_]\.)+[^\W\d_]")
_BEFORE_ORDINAL = re.compile(
    r"am|im|vom|zum|zur|beim|ins|ans|ab|seit|de[rnms]|die|das|(?:[dms]?ein|ihr|unser|jed)(?:e.?)?"
)
_MONTH = re.compile(
    r"(?:Jan|Febr?)(?:uar)?|Jänner|März|April|Mai|Ju[nl]i|August|(?:Sept|Nov|Dez)(?:ember)?|Oktober"
)
_INNER_PERIOD = re.compile(r"\.(?<=\w\.)(?=[,;:)]|[^\S\n]+[^\w\s]{0,2}(\w+))")
_LAST_WORDS = re.compile(r"(?:(\w+)\.? +)?[^\w\s]*(\w[\w.]*)$")
_CONTEXT_LENGTH = 40
_CLOSING = "\"'“”‘’»«›‹)"
_BOUNDARY = re.compile(
    rf"([.?!…](?<![.?!…].)[.?!…]*+)([{_CLOSING}]*+)\s++(?=(?:[-–—] )?[\"'„“‚‘»«(¿¡]*(\w))"
)
_ENDS_SENTENCE = re.compile(rf"[.?!…。？！][{_CLOSING}]*(?: ?\[[^][]*\])*$")


def mark_word_periods(text: str) -> str:
    """Replace the periods of `Dr. Meier`, `z. B.` and `am 3. Mai` in `text` with WORD_PERIOD."""
    if ". " not in text and ".," not in text:
        return text
    if _SPACED_ABBREVIATION_END.search(text):
        text = _SPACED_ABBREVIATION.sub(lambda match: match[0].replace(" ", ""), text)
    return _INNER_PERIOD.sub(lambda match: WORD_PERIOD if _is_word_period(match) else ".", text)


def _is_word_period(period: re.Match[str]) -> bool:
    start = period.start()
    context = period.string[max(0, start - _CONTEXT_LENGTH) : start].rpartition("\n")[2]
    if not (words := _LAST_WORDS.search(context)):
        return False
    previous, word, following = words[1] or "", words[2], period[1] or ","
    if word.isdecimal():
        has_determiner = _BEFORE_ORDINAL.fullmatch(previous.lower())
        is_ordinal = has_determiner or _MONTH.fullmatch(following) or following.islower()
        return len(word) <= 3 and bool(is_ordinal)
    if word.lower() in _FINAL_ABBREVIATIONS:
        return not following[0].isupper()
    if len(word) == 1:  # an initial, as in `Frau K. Meier`
        return word.isupper() and previous.istitle() and following.istitle()
    return word.lower() in _ABBREVIATIONS or bool(_DOTTED_ABBREVIATION.fullmatch(word))


def split_sentences(text: str) -> list[str]:
    """Split one line at the terminators that a word follows, whether or not it is capitalised."""
    if not _BOUNDARY.search(text):
        return [text]
    text = mark_word_periods(text)
    sentences, start = [], 0
    for match in _BOUNDARY.finditer(text):
        marks, quotes, initial = match.groups()
        is_ellipsis = marks.endswith(("..", "…")) and text[match.start() - 1] != "+"
        # A quotation or an ellipsis before a lower-case word does not end the sentence.
        if match.start() > start and not ((quotes or is_ellipsis) and initial.islower()):
            sentences.append(text[start : match.end(2)])
            start = match.end()
    return [sentence.replace(WORD_PERIOD, ".") for sentence in (*sentences, text[start:])]


def ends_sentence(text: str) -> bool:
    """Return whether `text` ends in a terminator, apart from quotes and bracketed codes."""
    return bool(_ENDS_SENTENCE.search(text, max(0, len(text) - 2 * _CONTEXT_LENGTH)))
