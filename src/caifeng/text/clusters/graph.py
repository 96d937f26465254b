"""Link each document to its nearest neighbours, and find the groups in that graph."""

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from caifeng.text.matrices import Array, Sparse, unit_rows

_NEIGHBOURS = 20
_RELATED = 0.035  # a document whose best cosine is lower shares only a stray word
BLOCK = 500  # rows compared at once, to bound memory


def neighbour_graph(matrix: Sparse) -> Sparse:
    rows = normalize(matrix)
    nearest = [_nearest(rows, start) for start in range(0, rows.shape[0], BLOCK)]
    graph = sparse.vstack(nearest)
    return (graph + graph.T).tocsr()


def related(matrix: Sparse) -> Array:
    """Whether each document is like any other."""
    starts = range(0, matrix.shape[0], BLOCK)
    return np.concatenate([_cosines(matrix, start).max(axis=1) >= _RELATED for start in starts])


def split(graph: Sparse, count: int) -> Array:
    """Exactly `count` groups, where the documents differ enough: spectral clustering."""
    scale = sparse.diags(1 / np.sqrt(np.maximum(_degrees(graph), 1e-9)))
    # Adding the identity makes every eigenvalue positive, so that singular vectors come in the eigenvalues' order.
    walk = scale @ graph @ scale + sparse.identity(graph.shape[0])
    vectors, values, _ = randomized_svd(walk, min(count + count // 2, graph.shape[0]), n_iter=40, random_state=0)
    points = unit_rows(vectors * np.maximum(values - 1, 0.1) ** 2).round(6)
    groups = min(count, len(np.unique(points, axis=0)))
    labels: Array = KMeans(groups, n_init=10, random_state=0).fit_predict(points)
    return labels


def communities(graph: Sparse, resolution: float) -> Array:
    """As many groups as the links suggest: the Louvain method (Blondel et al., 2008)."""
    groups, labels = np.unique(_settle(graph, resolution), return_inverse=True)
    if len(groups) == graph.shape[0]:
        return labels
    members = membership(labels)
    return communities((members @ graph @ members.T).tocsr(), resolution)[labels]


def membership(labels: Array) -> Sparse:
    """A row for each group, with 1 for each of its documents."""
    return sparse.csr_matrix((np.ones(len(labels)), (labels, np.arange(len(labels)))))


def _settle(graph: Sparse, resolution: float) -> Array:
    """Move each node to the group that raises modularity most, until none moves."""
    degrees = _degrees(graph)
    labels, totals = np.arange(len(degrees)), degrees.copy()
    costs = resolution * degrees / max(degrees.sum(), 1e-9)
    for _ in range(20):
        before = labels.copy()
        for node, degree in enumerate(degrees):
            totals[labels[node]] -= degree
            labels[node] = _best_group(_links(graph, node, labels), costs[node] * totals, labels[node])
            totals[labels[node]] += degree
        if (labels == before).all():
            break
    return labels


def _best_group(links: Array, costs: Array, current: int) -> int:
    choices = np.append(current, np.flatnonzero(links > 0))
    return int(choices[np.argmax(links[choices] - costs[choices])])


def _links(graph: Sparse, node: int, labels: Array) -> Array:
    """The weight of a node's links to each group."""
    row = slice(graph.indptr[node], graph.indptr[node + 1])
    others = graph.indices[row]
    return np.bincount(labels[others], graph.data[row] * (others != node), len(labels))


def _degrees(graph: Sparse) -> Array:
    return np.asarray(graph.sum(axis=1), dtype=float).ravel()


def _cosines(rows: Sparse, start: int) -> Array:
    block: Array = (rows[start : start + BLOCK] @ rows.T).toarray()
    np.fill_diagonal(block[:, start:], 0)
    return block


def _nearest(rows: Sparse, start: int) -> Sparse:
    block = _cosines(rows, start)
    if block.shape[1] > _NEIGHBOURS:
        np.put_along_axis(block, np.argpartition(-block, _NEIGHBOURS, axis=1)[:, _NEIGHBOURS:], 0, axis=1)
    return sparse.csr_matrix(block)
