"""The engine for sparse grammars: a packed forest, built once and swept in every iteration."""
