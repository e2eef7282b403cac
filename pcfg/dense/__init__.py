"""The engine for dense grammars, which stores no forest and uses batched matrix products."""
