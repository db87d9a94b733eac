"""An n-gram language model: counting a corpus, smoothing, and scoring a sentence."""

from khata.graph import Node, equal, exp, mean, procedure, product, quotients
from khata.sheet import Draw, Inputs, Sheet, calculation, convention, count, number, several, text

Gram = tuple[str, ...]

_PARTS = (
    (("I", "we", "you"), ("like", "drink", "make"), ("tea", "milk", "juice")),
    (("cats", "dogs", "birds"), ("see", "chase", "hear"), ("mice", "frogs", "bees")),
    (("they", "we"), ("read", "write", "send"), ("books", "notes", "poems")),
    (("cooks", "kids", "guests"), ("buy", "bring", "want"), ("fish", "rice", "limes")),
)


@procedure
def ngrams(n: int, *sentences: str) -> list[Gram]:
    padded = [["<s>"] * (n - 1) + sentence.split() + ["</s>"] for sentence in sentences]
    return [tuple(words[i : i + n]) for words in padded for i in range(len(words) - n + 1)]


@procedure
def times_seen(grams: list[Gram], corpus: list[Gram], words: int) -> list[int]:
    from collections import Counter

    seen = Counter(gram[:words] for gram in corpus)
    return [seen[gram[:words]] for gram in grams]


@procedure
def distinct_words(*sentences: str) -> int:
    return len(set(" ".join(sentences).split()))


def _small_corpus(draw: Draw) -> Inputs:
    parts = draw.pick(*_PARTS)
    corpus = [[draw.pick(*words[: draw.by_level(2, 3, 3)]) for words in parts] for _ in range(draw.by_level(4, 4, 5))]
    sentence = corpus[0] if draw.easy else [corpus[0][0], corpus[0][1], corpus[1][2]]
    inputs = {"corpus": [" ".join(words) for words in corpus], "sentence": " ".join(sentence)}
    if len(set(inputs["corpus"])) < len(corpus):
        return _small_corpus(draw)
    if draw.hard:
        return {**inputs, "n": draw.whole(2, 3), "k": draw.pick(0.1, 0.5), "vocab": draw.pick(10, 12, 20)}
    return inputs if draw.easy else {**inputs, "k": 1}


@calculation("ngram", _small_corpus)
def ngram(
    s: Sheet,
    corpus: list[Node] = several(text()),
    sentence: Node = text(),
    n: Node = count("n", default=2, most=10),
    k: Node = number("k", default=0, least=0),
    vocab: Node | None = count("V", default=None),
    markers: str = convention("end", "both", when="k"),
) -> None:
    s.require(not {"<s>", "</s>"} & {word for line in (*corpus, sentence) for word in line.value.split()}, "marked")
    s.assume("padded")
    grams, seen = ngrams(n, sentence), ngrams(n, *corpus)
    together, before = times_seen(grams, seen, n), times_seen(grams, seen, n - 1)
    rows = zip(map(" ".join, grams.value), together.value, before.value, strict=True)
    s.table("counted", ["n-gram", "count", "history"], [list(row) for row in rows])
    together = s.result("counts", together, "c")
    before = s.result("history_counts", s.trap(before, divided_by_all_ngrams=[len(seen)] * len(grams)), "h")
    if k:
        words = distinct_words(sentence, *corpus)
        s.require(not vocab or vocab >= words, "vocab-too-small", words=words)
        size = s.result("vocab_size", vocab or words + (1 if markers == "end" else 2), "V")
        probs = (together + k) / s.trap(
            before + k * size, vocabulary_not_added=before + k, k_dropped_below=before + size
        )
    else:
        s.assume("unsmoothed")
        probs = quotients(together, before)
    probs = s.result("probs", probs, "p")
    whole = s.result("probability", s.trap(product(probs), end_marker_dropped=product(probs[:-1])), "P")
    if probs.value.all():
        ppl = s.result("perplexity", exp(-mean(s.ln(probs))), "PPL", aka="PP")
        s.meaning("scored", ppl=ppl)
    else:
        s.meaning("unseen")
    if whole.value > 1e-300:
        s.check("by-root", lambda: equal(1 / whole ** (Node(1) / len(probs)), ppl))
    else:
        s.check("within-history", lambda: together <= before)
    s.ask("probs", "perplexity", "probability")
