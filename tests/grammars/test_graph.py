"""Cyclic components, compared with the transitive closure."""

import numpy as np

from satzbau.core.grammars.graph import find_cyclic_components


def test_cyclic_components_match_the_transitive_closure():
    generator, size = np.random.default_rng(0), 9
    for _ in range(300):
        edges = generator.random((size, size)) < generator.uniform(0.05, 0.3)
        closure = edges.copy()
        for node in range(size):
            closure |= np.outer(closure[:, node], closure[node])
        rows = (tuple(map(str, np.flatnonzero(row))) for row in closure & closure.T if row.any())
        successors = {str(i): list(map(str, np.flatnonzero(row))) for i, row in enumerate(edges)}
        successors = {node: targets for node, targets in successors.items() if targets}
        assert find_cyclic_components(successors) == list(map(set, dict.fromkeys(rows)))
