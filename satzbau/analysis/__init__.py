"""Computation on grammars and corpora. Nothing here formats a table."""
