"""Deciding between finite form, infinitive and participle without the position of the verb.

`holen` can be finite or an infinitive, and `erzählt` finite or a participle. The trigram model
chooses by position, which would build German word order into the tags. This module chooses again
from counts per clause (subjects, other verbs, subordinators), which do not depend on where the
verb is. Word order is used only to find clause boundaries, `zu` and the modifiers of a noun.
"""

import re
from collections.abc import Callable

import numpy as np

from satzbau.core.arrays import Ints, Mask
from satzbau.core.tagging.german import data_files, declension, inflection
from satzbau.core.tagging.german.tag_ids import BOUNDARY, TAG_IDS
from satzbau.core.tagging.tokens import Array, Tokens

_MIN_RELATIVE_LOG_ODDS = -4.0
"""A verb form is possible only above these log odds against the word's best verb form."""
_MIN_VERB_MARGIN = 1.0
"""The log odds by which the lexicon must prefer a verb to override the decoder."""
_MIN_FULL_CLAUSE_LENGTH = 5
"""From this number of words, a bare plural noun is accepted as the subject of any verb."""
_MAX_SIMPLE_CLAUSE_LENGTH = 10
"""A longer span with several verbs may contain clause boundaries that nothing marks."""
_FINITE, _INFINITIVE, _PARTICIPLE = range(3)
_VERB_TAGS = np.array(
    [[TAG_IDS[kind + form] for form in ("FIN", "INF", "PP")] for kind in ("VV", "VA", "VM")]
)
"""Tag ids, shape (verb kinds, forms)."""
_KIND_OF_TAG = np.full(BOUNDARY + 1, -1)
_KIND_OF_TAG[_VERB_TAGS] = np.arange(len(_VERB_TAGS))[:, None]
_DETERMINER_TAGS = "ART PPOSAT PIAT PDAT PWAT"
_FINITE_TAGS, _PARTICIPLE_TAGS = "VVFIN VAFIN VMFIN", "VVPP VAPP VMPP"
_GOVERNOR_RANK, _PERFECT_RANK, _FUTURE_RANK, _MODAL_RANK = range(1, 5)
_PLURAL_VERB = re.compile(r"([elru]n|sind?|hamm?)$")
_OTHER_DETERMINER = re.compile(r"(e[mnrs]|ein|^(das|eine|'?ne?|jede|ihr))$")
"""Determiners that are not nominative plural."""


def assign_finiteness(tokens: Tokens, tag_ids: Array, log_odds: Array) -> None:
    """Retag the verbs whose form is ambiguous, in place.

    Args:
        tokens: The utterances.
        tag_ids: Shape (positions,).
        log_odds: The lexicon's scores, shape (vocabulary, tags).
    """
    _restore_verbs(tokens, tag_ids, log_odds)
    clauses = _Clauses(tokens, tag_ids, log_odds)
    clauses.assign_participles()
    clauses.assign_infinitives()


def _restore_verbs(tokens: Tokens, tag_ids: Array, log_odds: Array) -> None:
    """In a verbless utterance, retag a probable verb that its position made a noun or adjective."""
    is_verb = _match_tags(tag_ids, "VVIMP VAIMP") | (_KIND_OF_TAG[tag_ids] >= 0)
    is_verbless = _count_by_group(np.cumsum(tag_ids == BOUNDARY), is_verb) == 0
    is_modified = np.roll(_match_tags(tag_ids, f"{_DETERMINER_TAGS} APPR APPRART ADJA"), 1)
    positions = np.flatnonzero(is_verbless & ~is_modified & _match_tags(tag_ids, "NN NE ADJA ADJD"))
    word_ids = tokens.word_ids[positions]
    best = log_odds.argmax(axis=1)[word_ids]
    margin = log_odds[word_ids, best] - log_odds[word_ids, tag_ids[positions]]
    is_restored = (_KIND_OF_TAG[best] >= 0) & (margin > _MIN_VERB_MARGIN)
    tag_ids[positions[is_restored]] = best[is_restored]


class _Clauses:
    """The token stream, divided into clauses. Masks and counts have shape (positions,)."""

    def __init__(self, tokens: Tokens, tag_ids: Array, log_odds: Array) -> None:
        self._tokens, self._tag_ids = tokens, tag_ids
        odds = log_odds[:, _VERB_TAGS].max(axis=1)
        possible = odds > odds.max(axis=1, keepdims=True) + _MIN_RELATIVE_LOG_ODDS
        possible[:, _INFINITIVE] &= [w.endswith("n") and w != "sein" for w in tokens.folded]
        self._is_verb = _KIND_OF_TAG[tag_ids] >= 0
        self._can_be_infinitive = self._is_verb & possible[tokens.word_ids, _INFINITIVE]
        is_ambiguous = possible[:, _PARTICIPLE] & (possible.sum(axis=1) > 1)
        self._can_be_participle = self._is_verb & is_ambiguous[tokens.word_ids]
        self._prefers_participle = (odds.argmax(axis=1) == _PARTICIPLE)[tokens.word_ids]
        self._follows_zu = np.roll(self._has_tag("PTKZU"), 1)
        self._is_plural_pronoun = self._is_listed("plural pronoun") & self._has_tag("PPER")
        self._clause_ids = self._find_clause_ids()
        is_word = ~self._has_tag("$. $, $( ITJ PTKANT") & (tag_ids != BOUNDARY)
        self._word_count = self._count(is_word)
        continues_clause = self._clause_ids == np.roll(self._clause_ids, 1)
        has_separator = self._occurs(self._has_tag("$, KON") & continues_clause)
        is_long = self._word_count > _MAX_SIMPLE_CLAUSE_LENGTH
        self._is_complex = (has_separator | is_long) & (self._count(self._is_verb) > 1)

    def assign_participles(self) -> None:
        """Tag a possible participle as one if it is the only verb beside an auxiliary."""
        candidates = self._can_be_participle & ~self._follows_zu
        verb_count = self._count(self._is_verb)
        # Without an auxiliary, only the lexicon and a possible subject are evidence.
        is_isolated = candidates & (verb_count == 1)
        has_subject = self._occurs(self._has_tag("PPER PDS PWS PRELS PRF ART"))
        self._set_form(is_isolated, _FINITE)
        self._set_form(is_isolated & self._prefers_participle & ~has_subject, _PARTICIPLE)

        is_pair = candidates & (verb_count == 2) & self._occurs(self._has_tag("VAFIN VAINF VAPP"))
        is_future = self._occurs(self._is_listed("future")) & self._can_be_infinitive
        is_run_on = self._is_complex | (self._count(self._has_tag("PPER PDS")) > 1)
        is_run_on |= self._occurs(self._has_tag("PRELS"))  # the auxiliary may be the main verb
        self._set_form(is_pair & ~is_future & ~is_run_on, _PARTICIPLE)

    def assign_infinitives(self) -> None:
        """Tag a form in -en as finite if it has a subject and no verb governs it.

        A span that may contain several clauses keeps its tags, since counts cannot tell which
        verb a subject belongs to.
        """
        candidates = self._can_be_infinitive & ~self._has_tag(_PARTICIPLE_TAGS)
        self._set_form(candidates & self._follows_zu, _INFINITIVE)
        candidates &= ~self._follows_zu
        is_finite = self._has_tag(_FINITE_TAGS) & ~candidates
        has_finite = self._occurs(is_finite)
        ranks = self._rank_verbs()
        is_governed = self._occurs((ranks > 0) & ~candidates & ~self._has_tag("VAINF VAPP"))
        is_head = candidates & (ranks == self._compute_maximum(ranks * candidates))

        pronoun_count = self._count(self._is_plural_pronoun)
        head_count = self._count(is_head)
        # Nouns are analysed only where they can change the result.
        is_open = (pronoun_count == 0) & (ranks < _PERFECT_RANK)
        is_open &= ~is_governed | self._is_complex | (head_count > 1)
        has_subject = self._has_nominal_subject(is_head & is_open)
        has_subject &= has_finite | ~self._occurs(self._is_listed("singular pronoun"))
        # An auxiliary or a modal is finite even if its subject is dropped: müssen mal gucken.
        has_subject |= (pronoun_count > 0) | (ranks >= _PERFECT_RANK)
        has_subject = self._occurs(is_head & has_subject)

        plural_verb_count = self._count(self._test_words(_PLURAL_VERB.search, is_finite))
        has_surplus_pronoun = pronoun_count > np.where(has_finite, plural_verb_count, 1)
        has_several_heads = (head_count > 1) | (has_finite & ~is_governed)
        is_run_on = has_surplus_pronoun | (has_subject & has_several_heads)
        is_run_on |= self._is_complex & (has_subject | ~is_governed)
        # Coordinated verbs share their subject: die Kinder singen und tanzen.
        is_coordination = head_count == self._count(self._has_tag("KON")) + 1
        is_run_on &= ~is_coordination | (head_count != self._count(self._is_verb)) | ~has_subject
        self._set_form(candidates & ~is_run_on, _INFINITIVE)
        self._set_form(is_head & ~is_run_on & has_subject & ~has_finite & ~is_governed, _FINITE)

    def _rank_verbs(self) -> Ints:
        """Rank the verbs such that a verb can govern those of a lower rank; 0 governs none."""
        is_perfect = self._has_tag("VAFIN VAINF") & self._occurs(self._has_tag(_PARTICIPLE_TAGS))
        is_governor = self._is_listed("infinitive governor")
        is_governor &= self._is_verb | self._has_tag("VVIMP")
        classes = [self._has_tag("VMFIN VMINF"), self._is_listed("future"), is_perfect, is_governor]
        return np.select(classes, [_MODAL_RANK, _FUTURE_RANK, _PERFECT_RANK, _GOVERNOR_RANK])

    def _has_nominal_subject(self, verbs: Mask) -> Mask:
        """Return whether a noun or a demonstrative can be the plural subject of `verbs`."""
        is_plural, is_definite = self._find_plural_nominals(self._occurs(verbs))
        has_subordinator = self._occurs(self._has_tag("KOUS PRELS PRELAT"))
        is_embedded = has_subordinator | self._occurs(self._has_tag("PWS PWAV PWAT"))
        is_long = self._word_count >= _MIN_FULL_CLAUSE_LENGTH
        # Otherwise a bare plural is more probably the object: Hände waschen.
        needs_subject = is_embedded | is_long | self._is_listed("intransitive")
        has_reflexive = self._occurs(self._is_listed("reflexive"))
        needs_subject |= has_reflexive
        has_subject = self._occurs(is_definite) | (self._occurs(is_plural) & needs_subject)
        has_subject |= is_long & (has_subordinator | has_reflexive)
        # A finite verb is written together with its particle only in an embedded clause.
        unembedded = verbs & has_subject & ~is_embedded
        return has_subject & ~self._test_words(inflection.has_separable_particle, unembedded)

    def _find_plural_nominals(self, scope: Mask) -> tuple[Mask, Mask]:
        """Return the possible nominative plurals in `scope`, and those that are not bare nouns."""
        is_determiner = self._has_tag(_DETERMINER_TAGS)
        is_preposition = self._has_tag("APPR APPRART")
        is_modifier = is_determiner | is_preposition | self._has_tag("ADJA CARD")
        starts_phrase = ~np.roll(is_modifier, 1)
        phrase_ids = np.cumsum(starts_phrase)
        is_excluded = self._test_words(_OTHER_DETERMINER.search, is_determiner & starts_phrase)
        is_candidate = scope & (_count_by_group(phrase_ids, is_excluded | is_preposition) == 0)

        has_determiner = _count_by_group(phrase_ids, is_determiner) > 0
        is_plural = self._test_words(_can_be_nominative_plural, is_candidate & self._has_tag("NN"))
        is_name = is_candidate & has_determiner & self._has_tag("NE")
        is_plural |= self._test_words(lambda word: word.endswith(("s", "en")), is_name)
        is_definite = is_plural & has_determiner
        is_definite |= is_candidate & self._is_listed("plural demonstrative") & ~is_modifier
        is_conjunct = self._has_tag("NN NE PPER")
        is_conjunct &= _count_by_group(phrase_ids, is_preposition) == 0
        is_plural |= np.roll(is_conjunct, 1) & self._is_listed("coordinator")
        return is_plural, is_definite

    def _find_clause_ids(self) -> Ints:
        """Split at sentence ends, subordinators, and separators that start a full clause."""
        is_end = self._tag_ids == BOUNDARY
        is_start = self._has_tag("$. KOUS KOUI PRELS PRELAT")
        is_separator = self._has_tag("$, KON PWS PWAV PWAT")
        segment_ids = np.cumsum(is_end | is_start | is_separator)
        is_finite = self._has_tag(f"{_FINITE_TAGS} VVIMP VAIMP") & ~self._can_be_infinitive
        is_evidence = is_finite | self._has_tag("VMFIN VMINF") | self._is_plural_pronoun
        is_start |= is_separator & (_count_by_group(segment_ids, is_evidence) > 0)
        # An utterance with one verb is one clause, whatever the order of its words.
        is_start &= _count_by_group(np.cumsum(is_end), self._is_verb) > 1
        clause_ids = np.cumsum(is_start | is_end)

        # After a relative clause and its closing comma, the enclosing clause continues.
        is_relative = _count_by_group(clause_ids, self._has_tag("PRELS PRELAT") & is_start) > 0
        follows_verb = np.roll(self._is_verb, 1)
        is_closing = is_relative & self._has_tag("$,") & follows_verb
        closed_ids = np.maximum.accumulate(np.where(is_closing, clause_ids, 0))
        return clause_ids - (closed_ids == clause_ids)

    def _has_tag(self, names: str) -> Mask:
        return _match_tags(self._tag_ids, names)

    def _is_listed(self, label: str) -> Mask:
        words = frozenset(data_files.read_word_classes("finiteness.txt")[label])
        table = np.fromiter(map(words.__contains__, self._tokens.folded), bool)
        return table[self._tokens.word_ids]

    def _test_words(self, predicate: Callable[[str], object], mask: Mask) -> Mask:
        """Restrict `mask` to the words that satisfy `predicate`, called once per distinct word."""
        table = np.zeros(len(self._tokens.folded), bool)
        table[self._tokens.word_ids[mask]] = True
        table[table] = [bool(predicate(self._tokens.folded[i])) for i in np.flatnonzero(table)]
        return table[self._tokens.word_ids] & mask

    def _count(self, mask: Mask) -> Ints:
        return _count_by_group(self._clause_ids, mask)

    def _occurs(self, mask: Mask) -> Mask:
        return self._count(mask) > 0

    def _compute_maximum(self, values: Ints) -> Ints:
        maxima = np.zeros(self._clause_ids[-1] + 1, np.intp)
        np.maximum.at(maxima, self._clause_ids, values)
        return maxima[self._clause_ids]

    def _set_form(self, mask: Mask, form: int) -> None:
        self._tag_ids[mask] = _VERB_TAGS[_KIND_OF_TAG[self._tag_ids[mask]], form]


def _match_tags(tag_ids: Array, names: str) -> Mask:
    table = np.zeros(BOUNDARY + 1, bool)
    table[[TAG_IDS[name] for name in names.split()]] = True
    return table[tag_ids]


def _count_by_group(group_ids: Ints, mask: Mask) -> Ints:
    """Return, for each position, the number of positions in `mask` that share its group."""
    return np.bincount(group_ids[mask], minlength=group_ids[-1] + 1)[group_ids]


def _can_be_nominative_plural(word: str) -> bool:
    return ("nom", "pl") in declension.analyse_noun(word)
