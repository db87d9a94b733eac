"""Keeping training steady: dropout, clipping, and what depth does to a gradient."""

import numpy as np

from khata.graph import Node, equal, maximum, minimum, sqrt, total
from khata.sheet import MATRIX, SCALAR, VECTOR, Draw, Inputs, Sheet, calculation, count, number

MOST_DRAWN = 1000


def _masked(draw: Draw) -> Inputs:
    if draw.easy:
        return {"p": draw.pick(0.2, 0.6, 0.75, 0.8), "x": draw.vector(3, 1, 8, 1), "mask": draw.shuffled([1, 1, 0])}
    size, p = draw.by_level(3, 4, 6), draw.pick(0.1, 0.3, 0.4) if draw.hard else draw.pick(0.2, 0.25, 0.6)
    mask = draw.shuffled([1, 1, 0, *(draw.whole(0, 1) for _ in range(size - 3))])
    return {"p": p, "x": draw.vector(size, -4, 6, 0.5, zero=False), "mask": mask}


@calculation("dropout", _masked)
def dropout(
    s: Sheet,
    p: Node = number("p", least=0, below=1),
    x: Node | None = number("x", SCALAR | VECTOR | MATRIX, default=None),
    mask: Node | None = count("m", SCALAR | VECTOR | MATRIX, default=None, least=0, most=1),
) -> None:
    s.same_shape("x", "mask")
    s.assume("inverted")
    scale = s.trap(1 / (1 - p), scaled_by_keep=1 - p, scaled_by_one_over_p=lambda: 1 / p)
    scale = s.result("scale", scale, "s")
    if x is not None:
        evaluated = x
        if mask is not None:
            output = s.result("output", s.trap(scale * x * mask, scale_dropped=x * mask), "y", aka="train")
            evaluated = s.trap(x, dropout_in_eval=output)
        s.result("eval_output", s.trap(evaluated, scaled_in_eval=x * (1 - p)), "y_eval", aka="eval")
    s.check("mean-kept", lambda: equal((1 - p) * scale, 1))
    s.meaning("mean-kept", p=p, scale=scale)
    s.ask("scale", "eval_output", "output")


def _long_gradient(draw: Draw) -> Inputs:
    whole = draw.by_level(
        draw.pick((3, 4), (5, 12), (8, 15), (7, 24)),
        draw.pick((1, 2, 2), (2, 3, 6), (1, 4, 8), (4, 4, 7), (2, 6, 9), (3, 4, 12)),
        draw.vector(4, 1, 9, 0.5),
    )
    grad = [entry * draw.pick(1, -1) for entry in draw.shuffled(whole)]
    return {"grad": grad, "max_norm": draw.pick(1, 2, 5, 20) if draw.hard else draw.pick(0.5, 1, 1.5, 2)}


@calculation("grad-clip", _long_gradient)
def grad_clip(
    s: Sheet, grad: Node = number("g", SCALAR | VECTOR | MATRIX), max_norm: Node = number("c", above=0)
) -> None:
    by_value, squares = s.slips("clipped-by-value"), total(grad**2)
    norm = s.result("norm", s.trap(sqrt(squares), root_dropped=squares, l1_norm=total(abs(grad))), "n", aka="‖g‖")
    if norm > max_norm or s.slips("always-rescaled"):
        s.note("over", norm=norm, limit=max_norm)
        factor = s.step("factor", max_norm / norm, "s", aka="scale")
        clipped = factor * grad
        s.meaning("shortened", factor=factor)
    else:
        s.note("within", norm=norm, limit=max_norm)
        clipped = grad
        s.meaning("untouched")
    clipped = s.result("clipped", maximum(minimum(grad, max_norm), -max_norm) if by_value else clipped, "g′")
    s.check("new-norm", lambda: equal(sqrt(total(clipped**2)), minimum(norm, max_norm)))
    s.ask("norm", "clipped")


def _deep(draw: Draw) -> Inputs:
    if draw.hard:
        return {"factor": draw.pick(0.9, 0.95, 0.99, 1.05, 1.1, 1.2), "depth": draw.whole(20, 100, 5)}
    factor = (
        draw.pick(0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.75, 0.8, 0.9, 1.2, 1.5)
        if draw.easy
        else draw.number(0.3, 0.9, 0.05)
    )
    return {"factor": factor, "depth": draw.whole(3, 10) if draw.easy else draw.whole(8, 24)}


@calculation("vanishing-gradient", _deep)
def vanishing_gradient(s: Sheet, factor: Node = number("f"), depth: Node = count("n", least=0)) -> None:
    product = s.trap(factor**depth, multiplied_not_raised=factor * depth, one_layer_short=lambda: factor ** (depth - 1))
    product = s.result("product", product, "G")
    half = depth.value // 2
    s.check("halves", lambda: equal(factor**half * factor ** (depth.value - half), product))
    size = abs(product.value)
    s.meaning("vanishes" if size < 1 else "explodes" if size > 1 else "steady", depth=depth, product=product)
    if 1 < depth.value <= MOST_DRAWN and size:
        s.picture(
            "curve",
            values=abs(factor.value) ** np.arange(1, depth.value + 1),
            first=1,
            marked=depth.value - 1,
            log=True,
        )
