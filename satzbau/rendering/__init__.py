"""Results as terminal text, JSON, CSV, LaTeX, HTML and plots, all from the same blocks."""

from satzbau.rendering.blocks import Block, Field, Plot, Table, Text, Verbatim
from satzbau.rendering.result import NOT_IN_JSON, Result

__all__ = ["NOT_IN_JSON", "Block", "Field", "Plot", "Result", "Table", "Text", "Verbatim"]
