"""The Fréchet distance between two Gaussians, which FID measures on image features."""

from typing import Any

import numpy as np

from khata.graph import Node, diagonal, equal, procedure, reshape, sqrt, total
from khata.sheet import MATRIX, SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, number

MOST_FEATURES = 256
NOISE = 1e-10  # of the largest entry: less asymmetry or negative variance than this is only rounding


@procedure
def product_eigenvalues(a: Any, b: Any) -> Any:
    # Those of a·b are the squared singular values of √a·√b, which stay real and accurate when a or b is singular.
    left, right = (v * np.sqrt(w * (w > 1e-15 * len(w) * w.max())) for w, v in map(np.linalg.eigh, (a, b)))
    return np.linalg.svd(left.T @ right)[1] ** 2


def _gaussians(draw: Draw) -> Inputs:
    if draw.easy:
        (mean1, mean2), (std1, std2) = draw.distinct(2, -2, 3, 0.5), draw.distinct(2, 1, 5, 1)
        return {"mean1": mean1, "cov1": std1**2, "mean2": mean2, "cov2": std2**2}
    a, b, c, d = draw.distinct(4, 2, 6, 1) if draw.hard else [std**2 for std in draw.distinct(4, 1, 5, 1)]
    one, other = (draw.pick(1, 2), draw.pick(0, 1)) if draw.hard else (0, 0)
    means = draw.distinct(4, -2, 3, 1)
    return {"mean1": means[:2], "cov1": [[a, one], [one, b]], "mean2": means[2:], "cov2": [[c, other], [other, d]]}


def _is_covariance(cov: Any) -> bool:
    matrix = np.atleast_2d(cov)
    slack = NOISE * abs(matrix).max()
    return bool(
        abs(matrix - matrix.T).max() <= slack
        and np.linalg.eigvalsh(matrix)[0] >= -slack
        and matrix.diagonal().min() >= 0
    )


@calculation("frechet", _gaussians)
def frechet(
    s: Sheet,
    mean1: Node = number("μ_1", SCALAR | VECTOR, entries=MOST_FEATURES),
    cov1: Node = number("C_1", SCALAR | MATRIX, entries=MOST_FEATURES**2),
    mean2: Node = number("μ_2", SCALAR | VECTOR, entries=MOST_FEATURES),
    cov2: Node = number("C_2", SCALAR | MATRIX, entries=MOST_FEATURES**2),
) -> None:
    size = np.size(mean1.value)
    s.require(np.size(mean2.value) == size, "means-differ")
    for n, cov in enumerate((cov1, cov2), 1):
        s.require((cov.shape or (1, 1)) == (size, size), "wrong-size", cov=f"cov{n}", mean=f"mean{n}", size=size)
        s.require(_is_covariance(cov.value), "not-covariance", cov=f"cov{n}")
    s.assume("squared")
    squares = (mean1 - mean2) ** 2
    apart = total(squares) if squares.ndim else squares
    apart = s.result("mean_term", s.trap(apart, mean_gap_not_squared=lambda: sqrt(apart)), "M")
    if size == 1:
        cov1, cov2 = (reshape(cov, Node(())) if cov.ndim else cov for cov in (cov1, cov2))
        spreads, root = cov1 + cov2, s.step("root", sqrt(cov1 * cov2), "R", title="root-1d")
        s.check("by-deviations", lambda: equal(apart + (sqrt(cov1) - sqrt(cov2)) ** 2, distance))
    else:
        both = s.step("product", cov1 @ cov2, "P")
        if size == 2:
            s.note("quadratic", trace=np.trace(both.value), det=np.prod(product_eigenvalues(cov1, cov2).value))
        eigenvalues = s.step("eigenvalues", product_eigenvalues(cov1, cov2), "λ")
        root = s.step("root", total(sqrt(s.trap(eigenvalues, elementwise_root=diagonal(both)))), "R")
        spreads = s.step("traces", total(diagonal(cov1)) + total(diagonal(cov2)), "S")
        s.check("by-trace", lambda: equal(total(eigenvalues), total(diagonal(both))))
    shape = s.result("trace_term", spreads - s.trap(2 * root, two_dropped=root), "T")
    distance = s.result(
        "distance", s.trap(apart + shape, outer_root_taken=lambda: sqrt(apart + shape)), "d²", aka="FID, FD"
    )
    s.meaning("split" if distance else "same", means=apart, shapes=shape)
    s.ask("mean_term", "trace_term", "distance")
