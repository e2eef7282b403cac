"""Renaming the variant spellings in a corpus of bare tags, such as PROAV for PAV."""

from collections.abc import Collection
from dataclasses import replace

from satzbau.core.corpora import Corpus
from satzbau.core.tagging.tagsets import identify_tagset


def resolve_tag_aliases(corpus: Corpus, terminals: Collection[str]) -> Corpus:
    """Rename each tag of `corpus` that is not among `terminals` but is an alias of one of them."""
    unknown = set(corpus.tags.values).difference(terminals)
    if not unknown or not terminals or (tagset := identify_tagset(terminals)) is None:
        return corpus
    candidates = {tag: tagset.aliases.get(tag) or tagset.normalise_tag(tag) for tag in unknown}
    renamed = {tag: name for tag, name in candidates.items() if name and name in terminals}
    tags = corpus.tags.map(lambda tag: renamed.get(tag, tag))
    return replace(corpus, words=tags, tags=tags) if renamed else corpus
