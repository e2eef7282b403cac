"""The layouts of text files: their detection, and a reader for each."""
