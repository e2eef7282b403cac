"""The `%erase` directive, which removes features from alternatives before they are compiled."""

import re
from collections.abc import Collection

from satzbau.core.grammars.features import Features, format_category
from satzbau.core.grammars.shorthand import format_items
from satzbau.core.grammars.symbol_table import parse_symbol
from satzbau.core.grammars.syntax import (
    Alternative,
    Group,
    Item,
    Quantified,
    Source,
    has_features,
    split_symbol,
    walk_items,
)

_INNERMOST_BRACKET = re.compile(r"\[[^\[\]]*\]")


def erase_features(source: Source, alternative: Alternative, keys: Collection[str]) -> Alternative:
    """Return `alternative` without the features `keys`, or without any if `keys` is empty.

    A slash is not erased, because it is a part of the category's name.
    """

    def erase_symbol(text: str) -> str:
        if not has_features(text):
            return text
        if keys:
            name, features = parse_symbol(text, alternative, source)
            return format_category(name, _drop_keys(features, keys))
        name, suffix = split_symbol(text)
        while (shorter := _INNERMOST_BRACKET.sub("", suffix)) != suffix:
            suffix = shorter
        return name + suffix

    def erase_item(item: Item) -> Item:
        if isinstance(item, str):
            return erase_symbol(item)
        if isinstance(item, Quantified):
            return item._replace(item=erase_item(item.item))  # type: ignore[arg-type]
        sequences = ([erase_item(inner) for inner in items] for items in item.alternatives)
        distinct = list({format_items(items): items for items in sequences}.values())
        if len(distinct) == 1 < len(item.alternatives) and list(map(type, distinct[0])) == [str]:
            return distinct[0][0]
        return Group(distinct, *item[1:])

    symbols = (alternative.lhs, *walk_items(alternative.items))
    if not any(isinstance(symbol, str) and has_features(symbol) for symbol in symbols):
        return alternative
    items = [erase_item(item) for item in alternative.items]
    return alternative._replace(lhs=erase_symbol(alternative.lhs), items=items, is_erased=True)


def _drop_keys(features: Features, keys: Collection[str]) -> Features:
    kept = ((key, value) for key, value in features if key not in keys)
    return tuple((k, v if isinstance(v, str) else _drop_keys(v, keys)) for k, v in kept)
