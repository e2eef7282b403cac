"""Restoring the letters that an apostrophe stands for: geseh'n, kanns', heut'."""

from satzbau.core.tagging.german.vocabulary import is_german_word


def expand_elision(word: str) -> str:
    """Return the first known word that `word` may abbreviate, else `word` itself."""
    before, apostrophe, after = word.partition("'")
    if not apostrophe or not word.replace("'", "").isalpha():
        return word
    insertions: tuple[str, ...]
    if not before:
        insertions = ("", "hi", "ei")  # 'rein, 'nauf, 'nander
    elif after:
        insertions = ("e", "i", "u")  # geseh'n, ew'ge, z'rück
    elif word[0].isupper() and before[-1] in "sx":
        return word  # a genitive: Hans'
    elif before[-1] == "s" and not before.endswith(("ss", "les", "lös", "eis", "aus")):
        insertions = ("t", "e")  # kanns'
    else:
        insertions = ("", "e", "t", "d")  # komm', Katz', nich', un'
    endings = [after]
    if before.casefold() == "g" and after.endswith("n"):  # g'sehn, g'seh'n
        endings.append(after[:-1].rstrip("'") + "en")
    candidates = (before + letters + ending for ending in endings for letters in insertions)
    return next((full for full in candidates if is_german_word(full.casefold())), word)
