"""The analyses of `explain`: error mining, tag corrections and rule proposals."""
