"""The memory-mapped index, and the two link measures of thesis 3.2 over it."""

from pathlib import Path

import numpy as np

from extraction.errors import ResourceError
from extraction.home import home
from extraction.knowledge.base import Knowledge, open_current
from extraction.tables import Array, Tables

# Labels are stored by phrase key, so a change to the key function needs a new format too.
FORMAT = 2


class Wikipedia(Knowledge):
    """A concept is an article, or a link target that has no page in the dump."""

    name = "wikipedia"

    def __init__(self, path: Path) -> None:
        tables = Tables(path)
        if tables.info.get("format") != FORMAT:
            raise ResourceError("The Wikipedia index is of another format version; build it again.")
        super().__init__(tables)
        self.info = tables.info
        self.inlinks = tables.rows("inlinks")
        self._outlinks = tables.rows("outlinks")
        self._repeats = tables.rows("repeats", ends="outlinks")

    def link_vector(self, concepts: Array) -> Array:
        """Equations 11 and 12: the cosine of two articles' links, weighted by count and rarity."""
        from scipy.sparse import csr_array

        targets, counts = self._outlinks.gather(concepts)
        known, columns = np.unique(targets, return_inverse=True)
        rarity = np.log(self.info["articles"] / self.inlinks.lengths(known))
        weights = self._repeats.gather(concepts)[0] * rarity[columns]
        vectors = csr_array(
            (weights, columns, np.r_[0, counts.cumsum()]), (len(concepts), len(known) + 1)
        )
        products = (vectors @ vectors.T).toarray()
        lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
        cosines: Array = products / lengths / lengths[:, None]
        return cosines

    def shared_links(self, concepts: Array) -> Array:
        """One minus the distance of equation 13, clipped to [0, 1]; 0 with no shared in-link."""
        from scipy.sparse import csr_array  # slow to import, and not needed to describe the index

        articles = self.info["articles"]
        sources, counts = self.inlinks.gather(concepts)
        ends = np.concatenate([[0], counts.cumsum()]).astype(np.int32)
        links = csr_array(
            (np.ones(len(sources), np.float32), sources.view(np.int32), ends),
            (len(concepts), articles),
        )
        shared = (links @ links.T).toarray()

        logs = np.log(np.maximum(counts, 1), dtype=np.float32)
        larger, smaller = np.maximum.outer(logs, logs), np.minimum.outer(logs, logs)
        spread = np.maximum(np.log(np.float32(articles)) - smaller, 1e-6)
        distance = (larger - np.log(np.maximum(shared, 1))) / spread
        related: Array = np.clip(1 - distance, 0, 1) * (shared > 0)
        return related


def index_path() -> Path:
    return home() / "wikipedia.tables"


def wikipedia() -> Wikipedia:
    if not index_path().exists():
        raise ResourceError(
            "There is no Wikipedia index; build one with `kpweb wikipedia build DUMP`."
        )
    return open_current(Wikipedia, index_path())
