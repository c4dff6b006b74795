"""The first stage of `learned`: how likely each occurrence is to be a keyphrase, by its words and theirs.

It is a logistic regression on hashed patterns, and on the encoder's vectors at and around the span.
"""

import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from extraction.methods.phrasetable import MIXER, PhraseTable, among, stable_hash
from extraction.tables import Array

BITS = 20
# The vectors of a span's first word, its last, the one before, the one after, and the mean of its own.
ROLES = 5
PATTERN_PENALTY, VECTOR_PENALTY = 10, 100
BIAS = -3
_NO_RIVAL = -12.0


def patterns(table: PhraseTable) -> Array:
    """For each occurrence, the numbers of its features."""
    words = chain(*(document.tokens.words for document in table.documents), ".")
    word, ending = np.frombuffer(b"".join(map(_spelling, words)), "u8").reshape(-1, 2).T
    key, kind, capitals = table.words["hash"], table.kind, table.words["capitals"]
    rough = np.where(among(kind, "nNapgvrw"), kind, word)
    start, last, opens = table.start, table.last, table.opens
    size, one = last - start, last == start

    def before(values: Array, steps: int = 1) -> Array:
        outside = opens[start] | opens[start - steps + 1]
        earlier: Array = np.where(outside, 1, values[start - steps])
        return earlier

    def after(values: Array, steps: int = 1) -> Array:
        place = np.minimum(last + steps, len(opens) - 1)
        return np.where(opens[last + 1] | opens[place], 1, values[place])

    kinds, left, right = table.hashed(kind, start, last), table.before, table.after
    previous, following = before(word), after(word)
    templates = [
        *(
            (kinds,),
            (kinds, left),
            (kinds, right),
            (left, right, size),
            (table.hashed(key, start, last),),
        ),
        *(
            (key[start], one),
            (key[last], one),
            (word[last], one),
            (key[start], left),
            (key[last], right),
        ),
        *(
            (previous,),
            (previous, kind[start]),
            (previous, key[start]),
            (previous, before(word, 2)),
        ),
        *(
            (following,),
            (following, kind[last]),
            (following, key[last]),
            (following, after(word, 2)),
        ),
        (before(rough), after(rough)),
        (table.words["characters"][last], size),
        *(
            (before(rough), before(rough, 2), kind[start]),
            (after(rough), after(rough, 2), kind[last]),
        ),
        *((ending[start], kind[start], one), (ending[last], kind[last], one)),
        *((before(ending), left), (after(ending), right)),
        (capitals[start], capitals[last], before(capitals), after(capitals), one),
        *(
            (key[start], key[np.minimum(start + 1, last)]),
            (key[last], key[np.maximum(last - 1, start)]),
        ),
    ]
    numbered = [*enumerate(templates, 1)]
    # Each word of the span, wherever it stands.
    numbered += [
        (0, (key[np.minimum(start + n, last)] * (n <= size),)) for n in range(table.longest)
    ]
    found = np.empty((len(start), len(numbered)), np.int32)
    for column, (number, parts) in enumerate(numbered):
        hashes = np.full(len(start), number, "u8")
        for part in parts:
            hashes = hashes * np.uint64(MIXER) + part.astype("u8")
        found[:, column] = hashes * np.uint64(MIXER) >> np.uint64(64 - BITS)
    return found


def roles(table: PhraseTable, chosen: Array | slice) -> Iterator[tuple[Array, int, Array]]:
    """For the chosen occurrences: a token, the role that its vector has, and its weight."""
    start, last = table.start[chosen], table.last[chosen]
    ones = np.ones(len(start), np.float32)
    yield from ((start, 0, ones), (last, 1, ones))
    yield np.maximum(start - 1, 0), 2, ones * ~table.opens[start]
    yield last + 1, 3, ones * ~table.opens[last + 1]
    for step in range(table.longest):
        yield np.minimum(start + step, last), 4, ones * (start + step <= last) / (last - start + 1)


def score(
    table: PhraseTable, found: Array, vectors: Sequence[Array], weights: Array, probe: Array
) -> Array:
    """Two rows of log-odds for each occurrence: from its patterns, and from its vectors."""
    projected = np.concatenate([*(own @ probe for own in vectors), np.zeros((1, ROLES))])
    by_vectors = sum(
        projected[token, role] * weight for token, role, weight in roles(table, slice(None))
    )
    return np.array([weights[found].sum(axis=1, dtype=float), by_vectors])


def fit(
    table: PhraseTable, found: Array, vectors: Array, gold: Array, chosen: Array
) -> tuple[Array, Array]:
    """The weights of patterns and of vectors, from the chosen occurrences. `vectors` has every token's."""
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    rows, targets = np.arange(len(chosen)), gold[table.phrase[chosen]]
    # A phrase's occurrences all have its label, so they are not as many examples.
    shares = table.count[table.phrase[chosen]] ** -0.5
    own = found[chosen]
    used = np.flatnonzero(np.bincount(own.ravel(), minlength=1 << BITS) > 1)
    ends = np.arange(0, own.size + 1, own.shape[1])
    has = csr_array((np.ones(own.size, np.float32), own.ravel(), ends), (len(own), 1 << BITS))[
        :, used
    ]
    parts = [*roles(table, chosen)]
    places = (
        np.tile(rows, len(parts)),
        np.concatenate([token * ROLES + role for token, role, _ in parts]),
    )
    takes = csr_array(
        (np.concatenate([w for *_, w in parts]).astype("f4"), places),
        (len(rows), len(vectors) * ROLES),
    )
    penalty = np.r_[
        np.full(len(used), PATTERN_PENALTY), np.full(vectors.shape[1] * ROLES, VECTOR_PENALTY)
    ]
    # L-BFGS needs far fewer steps if every weight has about the same curvature.
    curvature = np.r_[has.T @ shares, np.full(vectors.shape[1] * ROLES, 0.1 * shares.sum())]
    scale = (penalty + 0.05 * curvature) ** -0.5

    def split(scaled: Array) -> tuple[Array, Array]:
        weights = (scaled * scale).astype(np.float32)
        return weights[: len(used)], weights[len(used) :].reshape(-1, ROLES)

    def loss(scaled: Array) -> tuple[float, Array]:
        weights, probe = split(scaled)
        odds = has @ weights + takes @ (vectors @ probe).ravel() + BIAS
        errors = (shares * (0.5 + 0.5 * np.tanh(odds / 2) - targets)).astype(np.float32)
        by_vectors = ((takes.T @ errors).reshape(-1, ROLES).T @ vectors).T
        slope = np.r_[has.T @ errors, by_vectors.ravel()] + penalty * scaled * scale
        return shares @ (np.logaddexp(0, odds) - targets * odds) + penalty @ (
            scaled * scale
        ) ** 2 / 2, slope * scale

    best = minimize(
        loss, np.zeros(len(scale)), jac=True, method="L-BFGS-B", options={"maxiter": 40}
    )
    weights = np.zeros(1 << BITS, np.float32)
    weights[used], probe = split(best.x)
    return weights, probe


def summed_up(table: PhraseTable, odds: Array) -> dict[str, Array]:
    """For each phrase: its occurrences' odds, and how they stand against the spans that overlap them."""
    total, start, size = odds.sum(axis=0), table.start, table.last - table.start
    grid = np.full((len(table.words) + 2 * table.longest, table.longest), _NO_RIVAL)
    grid[start, size] = total
    rivals = {name: np.full(len(start), _NO_RIVAL) for name in ("overlapping", "longer", "shorter")}
    for shift in range(1 - table.longest, table.longest):
        for length in range(max(-shift, 0), table.longest):
            overlaps = (shift <= size) & ((shift != 0) | (length != size))
            which = (
                overlaps,
                overlaps & (shift <= 0) & (shift + length >= size),
                overlaps & (shift >= 0) & (shift + length <= size),
            )
            for best, own in zip(rivals.values(), which, strict=True):
                np.maximum(best, grid[start + shift, length], out=best, where=own)

    def most(values: Array) -> Array:
        found = np.full(table.size, 2 * _NO_RIVAL)
        np.maximum.at(found, table.phrase, values)
        return found

    order, ranks = table.ranks(best_odds := most(total))
    return {
        "best odds": best_odds,
        "rank": np.log1p(ranks[np.argsort(order)]),
        "mean odds": table.share(total),
        "first odds": total[table.first],
        "pattern odds": table.share(odds[0]),
        "best lead": most(total - rivals["overlapping"]),
        **{f"lead over {name}": table.share(total - best) for name, best in rivals.items()},
    }


@lru_cache(maxsize=1 << 15)
def _spelling(word: str) -> bytes:
    return struct.pack("=QQ", stable_hash(word.lower()), stable_hash(word.lower()[-3:]))
