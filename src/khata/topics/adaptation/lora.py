"""The parameters that low-rank adaptation trains."""

from khata.graph import Node, equal
from khata.locale import Unit
from khata.sheet import Draw, Either, Inputs, Like, Sheet, calculation, count, number


def adapter_params(d_in: Node, d_out: Node, rank: Node) -> Node:
    """What LoRA adds to one weight matrix: A is rank × d_in, and B is d_out × rank."""
    return rank * (d_in + d_out)


def _adapters(draw: Draw) -> Inputs:
    width, rank = draw.pick(512, 768, 1024, 1536, 2048, 3072, 4096, 5120), draw.pick(4, 8, 16, 32, 64)
    inputs = {"d_in": width, "rank": rank}
    if draw.hard or draw.chance():
        inputs["d_out"] = draw.pick(width // 4, width // 2, width * 3, width * 4)
    if not draw.easy:
        inputs |= {"matrices": draw.pick(2, 3, 4), "layers": draw.whole(12, 40, 4)}
    return {**inputs, "alpha": rank * draw.pick(2, 4)} if draw.hard else inputs


@calculation("lora", _adapters)
def lora(
    s: Sheet,
    d_in: Node = count("d_in"),
    d_out: Node = count("d_out", default=Like("d_in")),
    rank: Node = count("r"),
    alpha: Node | None = number("α", default=None, least=0),
    matrices: Node = count("m", default=1),
    layers: Node = count("L", default=1),
) -> None:
    # Where B alone has 2·r·d_in entries, that answer is far likelier to come of assuming a square.
    factors = [rank * side for side in (d_in, d_out) if side.value != 2 * d_in.value]
    one = s.trap(
        adapter_params(d_in, d_out, rank),
        rank_times_d_times_k=rank * d_in * d_out,
        one_factor_only=Either(*factors),
        square_assumed=Either(2 * rank * d_in, 2 * rank * d_out),
    )
    one = s.result("per_matrix", one, "P_m")
    params = s.result("params", one * matrices * s.trap(layers, layers_dropped=1), "P", aka="trainable, total")
    full = s.result("full_params", d_in * d_out * matrices * layers, "P_full", aka="frozen")
    fraction = s.result("fraction", params / full, "f", Unit.FRACTION, aka="share, ratio")
    if alpha is not None:
        s.result("scaling", s.trap(alpha / rank, scaling_inverted=lambda: rank / alpha), "s", aka="scale")
    s.check("by-sides", lambda: equal(rank / d_out + rank / d_in, fraction))
    s.meaning("saves" if fraction < 1 else "no-saving", params=params, fraction=fraction)
    s.ask("scaling", "params")
