"""The language calculations against sacrebleu, transformers, tokenizers, PyTorch and brute force."""

import itertools
import math
from collections import Counter
from functools import cache

import numpy as np
import pytest
import torch
from sacrebleu.metrics import BLEU, CHRF
from tokenizers.models import BPE
from torch.utils.flop_counter import FlopCounterMode
from transformers import TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from khata import solve

WORDS = ["the", "The", "cat", "sat", "নদী", "ঘাটে"]


@pytest.fixture(params=range(40))
def rng(request):
    return np.random.default_rng(request.param)


def sentence(rng, longest=14):
    return " ".join(rng.choice(WORDS, rng.integers(1, longest)))


def test_bpe(rng):
    words = {"".join(rng.choice(list("abকা"), rng.integers(1, 8))): int(rng.integers(1, 9)) for _ in range(8)}
    new = "".join(rng.choice(list("abকা"), 9))
    ours = solve("bpe", words=words, merges=int(rng.integers(1, 15)), encode=new)
    merges = [tuple(pair) for pair in ours["pairs"]]
    vocab = {piece: n for n, piece in enumerate({*"abকা", *map("".join, merges)})}

    def tokens(word, made):
        return [token.value for token in BPE(vocab, merges[:made]).tokenize(word)]

    for made, pair in enumerate(merges):
        counts = Counter(p for word, times in words.items() for p in times * [*itertools.pairwise(tokens(word, made))])
        assert counts.most_common(1) == [(pair, ours["pair_counts"][made])]
    assert ours["tokens"] == {word: tokens(word, None) for word in words}
    assert ours["encoded"] == tokens(new, None)


def test_perplexity(rng):
    logits, targets = torch.tensor(rng.normal(0, 3, (20, 9))), torch.tensor(rng.integers(0, 9, 20))
    ours = solve("perplexity", probs=logits.softmax(1)[range(20), targets].numpy(), chars=70)
    loss = torch.nn.functional.cross_entropy(logits, targets).item()
    assert [ours["perplexity"], ours["bits_per_char"]] == pytest.approx([math.exp(loss), loss * 20 / 70 / math.log(2)])


def test_bleu(rng):
    candidate, references, order = (
        sentence(rng),
        [sentence(rng) for _ in range(rng.integers(1, 4))],
        int(rng.integers(1, 5)),
    )
    metric = BLEU(tokenize="none", smooth_method="none", max_ngram_order=order)
    theirs = metric.corpus_score([candidate], [[reference] for reference in references])
    ours = solve("bleu", candidate=candidate, references=references, max_n=order)
    assert [100 * p for p in ours["precisions"]] == pytest.approx(theirs.precisions)
    assert [100 * ours["bleu"], ours["brevity_penalty"]] == pytest.approx([theirs.score, theirs.bp])


def test_chrf(rng):
    candidate, reference, order, beta = sentence(rng, 5), sentence(rng, 5), *map(int, rng.integers(1, 8, 2))
    theirs = CHRF(char_order=order, beta=beta).sentence_score(candidate, [reference]).score
    assert solve("chrf", candidate=candidate, reference=reference, max_n=order, beta=beta)["chrf"] == pytest.approx(
        theirs
    )


def test_sampling(rng):
    logits = rng.normal(0, 2, 30)
    cuts = {"temperature": rng.uniform(0.2, 3), "top_k": int(rng.integers(1, 40)), "top_p": rng.uniform(0.1, 1)}
    scores = torch.tensor(logits)[None]
    for warper, setting in zip(
        (TemperatureLogitsWarper, TopKLogitsWarper, TopPLogitsWarper), cuts.values(), strict=True
    ):
        scores = warper(setting)(None, scores)
    for given in ({"logits": logits}, {"probs": torch.tensor(logits).softmax(0).numpy()}):
        assert solve("sampling", **given, **cuts)["final"] == pytest.approx(scores.softmax(1)[0].tolist())


def test_training_compute(rng):
    tokens, d_in, d_out = map(int, rng.integers(1, 30, 3))
    layer = torch.nn.Linear(d_in, d_out, bias=False)
    with FlopCounterMode(display=False) as counter:
        layer(torch.ones(tokens, d_in, requires_grad=True)).sum().backward()
    assert solve("training-compute", params=d_in * d_out, tokens=tokens)["flops"] == counter.get_total_flops()


def test_ngram(rng):
    corpus, scored, n, k = (
        [sentence(rng) for _ in range(6)],
        sentence(rng),
        int(rng.integers(1, 4)),
        rng.uniform(0.1, 2),
    )
    vocabulary = {*" ".join([*corpus, scored]).split(), "</s>"}

    def events(line):
        history = ("<s>",) * (n - 1)
        for word in [*line.split(), "</s>"]:
            yield history, word
            history = (*history, word)[1:]

    seen = Counter(event for line in corpus for event in events(line))
    probs = [(seen[h, word] + k) / sum(seen[h, other] + k for other in vocabulary) for h, word in events(scored)]
    ours = solve("ngram", corpus=corpus, sentence=scored, n=n, k=k)
    assert ours["probs"] == pytest.approx(probs)
    assert ours["perplexity"] == pytest.approx(math.prod(probs) ** (-1 / len(probs)))


@cache
def cheapest(a, b, swap):
    if not a or not b:
        return len(a) + len(b)
    return min(
        cheapest(a[1:], b, swap) + 1, cheapest(a, b[1:], swap) + 1, cheapest(a[1:], b[1:], swap) + swap * (a[0] != b[0])
    )


@pytest.mark.parametrize("swap", [1, 2])
def test_edit_distance(rng, swap):
    texts = {"source": sentence(rng), "target": sentence(rng)}
    assert solve("edit-distance", **texts, substitution=swap)["distance"] == cheapest(*texts.values(), swap)
    words = [tuple(text.split()) for text in texts.values()]
    assert solve("edit-distance", **texts, unit="words", substitution=swap)["distance"] == cheapest(*words, swap)


def test_rouge(rng):
    candidate, reference, n = sentence(rng), sentence(rng), int(rng.integers(1, 4))
    metric = BLEU(tokenize="none", max_ngram_order=n)
    forwards, backwards = (metric.corpus_score([a], [[b]]) for a, b in ((candidate, reference), (reference, candidate)))
    matches, offered, wanted = forwards.counts[-1], forwards.totals[-1], backwards.totals[-1]
    ours = solve("rouge", candidate=candidate, reference=reference, n=n)
    assert [ours["recall"], ours["f1"]] == pytest.approx(
        [matches / max(wanted, 1), 2 * matches / max(offered + wanted, 1)]
    )
    a, b = tuple(candidate.split()), tuple(reference.split())
    assert 2 * ours["lcs"] == len(a) + len(b) - cheapest(a, b, 2)


def chain(rng, size):
    return rng.dirichlet(np.ones(size)), rng.dirichlet(np.ones(size), size)


def path_probability(path, start, transitions):
    return start[path[0]] * math.prod(transitions[move] for move in itertools.pairwise(path))


def test_beam_search(rng):
    (start, transitions), width, steps, beams = chain(rng, 5), *map(int, rng.integers(1, 6, 2)), [()]
    for _ in range(steps):
        grown = [(*beam, token) for beam in beams for token in range(5)]
        beams = sorted(grown, key=lambda path: -path_probability(path, start, transitions))[:width]
    ours = solve("beam-search", start=start, transitions=transitions, steps=steps, width=width)
    best = path_probability(beams[0], start, transitions)
    assert [ours["probability"], path_probability(ours["best"], start, transitions)] == pytest.approx([best, best])


def test_viterbi(rng):
    (start, transitions), emissions, seen = (
        chain(rng, 3),
        rng.dirichlet(np.ones(4), 3),
        rng.integers(0, 4, rng.integers(1, 7)),
    )

    def joint(path):
        return path_probability(path, start, transitions) * emissions[list(path), seen].prod()

    best = max(map(joint, itertools.product(range(3), repeat=len(seen))))
    ours = solve("viterbi", start=start, transitions=transitions, emissions=emissions, observations=seen)
    assert [ours["probability"], joint(ours["path"])] == pytest.approx([best, best], rel=1e-9)
