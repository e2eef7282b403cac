"""The `score-tagger` command: a tagger's accuracy on a gold-standard file."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, get_args

from satzbau.core import (
    InputError,
    Progress,
    check_choice,
    corpora,
    ignore_progress,
    tagging,
    to_list,
)
from satzbau.core.tagging import Tagger, UniversalTagger
from satzbau.inputs.corpus_objects import resolve_gold_source
from satzbau.results.score_tagger import ScoreTaggerResult

type Form = Literal["written", "transcript", "lower-case"]


def score_tagger(
    gold: str | Path | Iterable[Sequence[Any]],
    *,
    tagger: str = "hanta",
    model: str | Path | None = None,
    language: str | None = None,
    tagset: str | None = None,
    layer: bool = True,
    form: Form = "written",
    corrections: Sequence[str | Path] | str | Path = (),
    top: int = 10,
    jobs: int | None = None,
    progress: Progress = ignore_progress,
) -> ScoreTaggerResult:
    """Tag the words of a gold file, and compare the tags with the file's.

    Args:
        gold: CoNLL or CoNLL-U with tags in column 5, or a word and its tag on each line;
            or a list of nltk trees or of lists of (word, tag) pairs.
        tagger: `hanta` or `stanza`.
        model: A local model for stanza.
        language: The language of `gold`; by default detected.
        tagset: `xpos` scores the tagger's own tags, and `upos` Universal POS tags, which CoNLL-U
            has in column 4. The default is `xpos` for German and English, and otherwise `upos`.
        layer: Apply the layer for spoken German. False scores the library's own tags.
        form: `written` keeps the text; `transcript` removes commas and quotes and capitalises
            only nouns; `lower-case` also removes those capitals.
        corrections: Corrections files to apply to the tags.
        top: The number of confusions to list.
        jobs: The number of threads; by default one per core.
        progress: Called with a task name, the completed count and the total.
    """
    check_choice("form", form, get_args(Form.__value__))
    path = resolve_gold_source(gold)
    model = Path(model) if model else None
    if tagset is not None:
        check_choice("tagset", tagset, ("xpos", "upos"))
    language = corpora.normalise_language(language or tagging.identify_gold_language(path))
    is_universal = tagset == "upos" or (tagset is None and language not in ("deu", "eng"))
    evaluated: Tagger
    if language == "deu":
        evaluated = tagging.make_tagger(tagger, model=model, jobs=jobs, layer=layer)
    else:
        evaluated = _make_universal_tagger(tagger, language, model)
    scored_tagset = tagging.UPOS_TAGSET if is_universal else evaluated.tagset
    sentences = tagging.read_gold(path, form, scored_tagset)
    utterances = [[token.word for token in tokens] for tokens in sentences]
    rule_tagset = scored_tagset.add_tags(token.tag for tokens in sentences for token in tokens)
    rules = tagging.read_corrections(to_list(corrections), rule_tagset)
    tags = (
        _tag_universal(evaluated, utterances, progress)
        if is_universal
        else evaluated.tag(utterances, progress)
    )
    notes = list(evaluated.notes)
    corrected = tagging.correct_tags(rules, utterances, tags, rule_tagset, notes)

    scored = [
        [
            pair
            for pair in zip(tokens, row, strict=True)
            if pair[0].tag not in scored_tagset.punctuation
        ]
        for tokens, row in zip(sentences, corrected, strict=True)
    ]
    errors = [[pair for pair in pairs if pair[0].tag != pair[1]] for pairs in scored if pairs]
    word_count, error_count = sum(map(len, scored)), sum(map(len, errors))
    confusions = tagging.count_confusions(pair for pairs in errors for pair in pairs)
    return ScoreTaggerResult(
        gold=str(gold if isinstance(gold, str) else path),
        notes=tuple(notes),
        tagger=tagger,
        layer=layer,
        form=form,
        language=language,
        tagset="upos" if is_universal else "xpos",
        words=word_count,
        errors=error_count,
        accuracy=1 - error_count / word_count,
        sentences=len(errors),
        right_sentences=errors.count([]),
        confusions=tuple(confusions[: max(0, top)]),
    )


def _make_universal_tagger(name: str, language: str, model: Path | None) -> UniversalTagger:
    if (tagger := tagging.make_universal_tagger(name, language, model)) is None:
        cause = f"{name} has no model for {corpora.get_language_name(language)}"
        remedy = "Add --tagger stanza, or name the language with --language."
        raise InputError(cause, remedy, code="unsupported-language")
    return tagger


def _tag_universal(
    tagger: Tagger, utterances: list[list[str]], progress: Progress
) -> list[list[str]]:
    """Return the Universal POS tags of `utterances`. A contraction counts as its first part."""
    if isinstance(tagger, UniversalTagger):
        rows = tagger.analyse(utterances, progress, split=False)
        return [[word.upos for word in words] for words in rows]
    upos = {tag: re.split(r"[\t+]", value)[0] for tag, value in tagger.tagset.universal.items()}
    return [[upos[tag] for tag in tags] for tags in tagger.tag(utterances, progress)]
