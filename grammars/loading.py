"""Entry points of the compiler. They import lark on first use."""

from pathlib import Path

from satzbau.core.grammars.grammar import Grammar
from satzbau.core.grammars.sources import Reader, format_path, locate_grammar, resolve_grammar_path
from satzbau.core.textio import read_text
lazy from satzbau.core.grammars.compiler import compile_source
lazy from satzbau.core.grammars.lark_reader import compile_lark
lazy from satzbau.core.grammars.syntax import Source
lazy from satzbau.core.grammars.weighted_formats import compile_weighted, detect_format


def load_grammar_file(
    name_or_path: str | Path, *, read: Reader = read_text, lenient: bool = False
) -> Grammar:
    """Compile a shipped grammar, a file in the notation, or a `.lark`, `.lt` or `.gr` file.

    Args:
        name_or_path: The name of a shipped grammar, or a path.
        read: Returns the text of the file and of its includes, or raises `InputError`.
        lenient: Accept undefined symbols, so that `find_faults` can list them all.
    """
    path = locate_grammar(name_or_path) if read is read_text else resolve_grammar_path(name_or_path)
    source = Source(format_path(path), read(path))
    if path.suffix.lower() == ".lark":
        return compile_lark(source, path, read)
    if file_format := detect_format(source, path):
        return compile_weighted(source, path, file_format)
    return compile_source(path.stem, source, path, read, lenient)


def compile_text(text: str, name: str = "grammar") -> Grammar:
    """Compile text in the notation.

    Args:
        text: The source text. It can include only shipped files.
        name: The grammar's name, which also labels the text in messages.
    """
    return compile_source(name, Source(name, text), None, read_text, lenient=False)
