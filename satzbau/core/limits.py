"""Limits that several domain packages enforce."""

MAX_STRING_LENGTH = 500
"""The maximum number of terminals in one string, since parsing takes cubic time."""
