"""English: the Penn Treebank tagset, and the tagger that gives it."""
