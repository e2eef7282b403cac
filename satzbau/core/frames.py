"""The interface to pandas, which is optional and is imported only to build a frame."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, TypeIs

lazy import pandas

from satzbau.core.errors import InputError

# An alias is evaluated on demand, so `help` and `inspect.signature` do not import pandas.
type DataFrame = pandas.DataFrame
type Series = pandas.Series[Any]


def is_frame(value: object) -> TypeIs[DataFrame]:
    return sys.modules.get("pandas") is not None and isinstance(value, pandas.DataFrame)


def is_series(value: object) -> TypeIs[Series]:
    return sys.modules.get("pandas") is not None and isinstance(value, pandas.Series)


def build_frame(rows: Iterable[Sequence[object]], headers: Sequence[str]) -> DataFrame:
    """Return a frame of `rows`, or raise `missing-dependency` if pandas is not installed."""
    try:
        return pandas.DataFrame(list(rows), columns=list(headers))
    except ImportError:
        cause, remedy = "to_pandas needs pandas", "Install it: pip install pandas"
        raise InputError(cause, remedy, code="missing-dependency") from None
