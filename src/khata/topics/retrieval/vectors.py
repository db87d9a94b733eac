"""Comparing embeddings, and storing many of them."""

from khata.graph import Node, equal, norm, ranked
from khata.locale import Unit
from khata.sheet import MATRIX, VECTOR, Draw, Either, Inputs, Sheet, calculation, count, number

_WHOLE_LENGTHS = {
    2: ((3, 4), (6, 8), (5, 12), (8, 15), (0, 2)),
    3: ((1, 2, 2), (2, 3, 6), (0, 3, 4), (4, 4, 7), (1, 4, 8)),
}


def _embeddings(draw: Draw) -> Inputs:
    if draw.hard:
        query, *docs = draw.matrix(4, 4, -3, 5, 1, zero=False)
    else:
        lengths = draw.shuffled(_WHOLE_LENGTHS[2 if draw.easy else 3])
        query, *docs = (draw.shuffled([*map(float, vector)]) for vector in lengths[: draw.by_level(3, 4, 4)])
    dots = [sum(a * b for a, b in zip(query, doc, strict=True)) for doc in docs]
    return {"query": query, "docs": docs} if len({0, *dots}) > len(docs) else _embeddings(draw)


@calculation("similarity", _embeddings)
def similarity(s: Sheet, query: Node = number("q", VECTOR), docs: Node = number("D", MATRIX)) -> None:
    s.require(docs.shape[1] == len(query), "widths-differ", query=len(query), docs=docs.shape[1])
    s.require(query.value.any(), "zero-query")
    s.require(docs.value.any(1), "zero-doc")
    s.assume("from-zero")
    dots = s.result("dots", docs @ query, "s", aka="dot, dot product")
    own = s.step("query_norm", norm(query), "n_q")
    norms = s.result("norms", norm(docs), "n")
    lengths = s.trap(own * norms, one_norm_only=Either(norms, own), root_dropped=lambda: (own * norms) ** 2)
    cosines = s.result("cosines", dots / lengths, "c", aka="cosine, similarity")
    by_dot = s.result("dot_order", ranked(dots), "o_s").value[0]
    best = s.result("cosine_order", ranked(cosines), "o_c").value[0]
    s.check("unit-vectors", lambda: equal((docs[best] / norms[best]) @ (query / own), cosines[best]), best=best)
    s.meaning("agree" if best == by_dot else "differ", best=best, by_dot=by_dot, cosine=cosines[best])
    s.picture("bars", values=cosines, marked=best)
    s.ask("dots", "cosine_order", "cosines")


def _collection(draw: Draw) -> Inputs:
    dim = draw.pick(128, 256, 384, 512, 768, 1024, 1536)
    inputs = {"vectors": draw.pick(1, 2, 4, 5, 8) * 10 ** draw.whole(5, 7), "dim": dim}
    if not draw.easy:
        inputs["subvectors"] = dim // draw.pick(4, 8, 16)
    if draw.easy or draw.hard:
        inputs |= {"nlist": draw.pick(500, 1000, 2000, 4000), "nprobe": draw.pick(4, 8, 10, 20)}
    return {**inputs, "bits": draw.pick(4, 6, 8)} if draw.hard else inputs


@calculation("vector-index", _collection)
def vector_index(
    s: Sheet,
    vectors: Node = count("N"),
    dim: Node = count("d"),
    subvectors: Node | None = count("m", default=None),
    bits: Node = count("b", default=8, most=64),
    nlist: Node = count("n_list", default=None),
    nprobe: Node = count("n_probe", default=None),
) -> None:
    s.assume("fp32")
    size = s.trap(4, wrong_dtype=Either(2, 1), bits_vs_bytes=Either(32, 4))  # everywhere, or in the codes alone
    flat = s.result("flat_bytes", vectors * dim * size, "M_flat", Unit.BYTES)
    small = s.trap(vectors * dim, wrong_dtype=Either(vectors * dim * 2, vectors * dim * 4))
    small = s.result("int8_bytes", small, "M_int8", Unit.BYTES)
    s.check("quarter", lambda: equal(flat / small, 4))
    if subvectors:
        s.require(dim.value % subvectors.value == 0, "subvectors-divide", dim=dim, subvectors=subvectors)
        code_bits = vectors * subvectors * bits
        codes = s.result(
            "code_bytes", s.trap(code_bits / 8, bits_vs_bytes=Either(code_bits, code_bits)), "M_codes", Unit.BYTES
        )
        width = s.trap(dim, full_width_centroids=subvectors * dim, one_codebook_only=dim / subvectors)
        s.result("codebook_bytes", 2**bits * width * size, "M_book", Unit.BYTES)
        s.meaning("compressed", ratio=s.result("compression", flat / codes, "ρ", aka="ratio"), flat=flat, codes=codes)
    else:
        s.meaning("flat", flat=flat, small=small)
    if s.has_all("scanned", "nlist", "nprobe"):
        s.require(nprobe <= nlist, "too-many-probes")
        s.result("scanned", vectors * s.trap(nprobe, one_list_only=1) / nlist, "n")
        s.meaning("probed", share=nprobe.value / nlist.value)
    s.ask(*(("scanned", "codebook_bytes", "code_bytes") if subvectors else ("scanned", "int8_bytes", "flat_bytes")))
