"""The `cache` command: show or clear the cache."""

from satzbau.core import InputError
from satzbau.core.tagging import get_cache_directory, list_cache_entries
from satzbau.results.cache import CACHE_KINDS, CacheResult, CacheUsage


def cache(*, clear: bool = False) -> CacheResult:
    """Show or clear the cache, which is in SATZBAU_CACHE or the platform's cache directory.

    Args:
        clear: Remove the cache files. Other files in the directory are kept.
    """
    entries = list_cache_entries()
    for entry in entries if clear else ():
        try:
            entry.path.unlink(missing_ok=True)
        except OSError as error:
            cause = f"cannot be removed: {error.strerror}"
            raise InputError(cause, code="unwritable-file", path=entry.path) from None
    sizes = {kind: [entry.size for entry in entries if entry.kind == kind] for kind in CACHE_KINDS}
    contents = tuple(CacheUsage(kind, len(s), sum(s)) for kind, s in sizes.items() if s)
    total_bytes = sum(entry.size for entry in entries)
    return CacheResult(get_cache_directory(), len(entries), total_bytes, contents, clear)
