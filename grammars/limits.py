"""Size limits of a grammar. The number of plain rules written out one by one is unlimited."""

MAX_NESTING_DEPTH = 50
"""Depth of nested parentheses."""
MAX_INCLUDE_DEPTH = 50
"""Length of a chain of `%include` directives."""
MAX_RULES_PER_ALTERNATIVE = 100_000
"""Plain rules that the shorthand in one alternative expands to."""
MAX_EXPANDED_SYMBOLS = 5_000_000
"""Symbols generated, intermediate results included, to expand all of a grammar's shorthand."""
MAX_FEATURE_INSTANCES = 200_000
"""Instances of a grammar's rules with features, partial and unreachable ones included."""
MAX_FEATURE_DEPTH = 8
"""Levels of a nested value, after variables are replaced with their values."""
MAX_SLOTS_PER_SYMBOL = 200
"""Atoms in the features of one symbol, after variables are replaced with their values."""
MAX_LARK_RULES_PER_ALTERNATIVE = 5_000
"""Plain rules that one alternative of a `.lark` file expands to; lark expands them slowly."""
MAX_LARK_TERMINAL_ATOMS = 200_000
"""Literals and patterns in a `.lark` file's terminals, after inlining nested terminals."""
