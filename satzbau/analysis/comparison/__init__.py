"""The optional analyses of a comparison of grammars."""
