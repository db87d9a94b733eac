"""Building and differentiating: a long scalar chain beside micrograd and PyTorch, and a network beside plain NumPy."""

import sys
import threading
from functools import partial
from itertools import pairwise

import numpy as np
import torch
from micrograd.engine import Value
from timing import in_turns, report, seconds

from khata.graph import backward, mean, relu, variable

SIZES, BATCH = (784, 256, 128, 10), 32


def chain(x, operations):
    y = x
    for _ in range(operations // 2):
        y = y * 0.9999 + x
    return y


def khata_chain(operations):
    x = variable("x", 0.5)
    return backward(chain(x, operations))[x]


def micrograd_chain(operations):
    x = Value(0.5)
    chain(x, operations).backward()
    return x.grad


def torch_chain(operations):
    x = torch.tensor(0.5, dtype=torch.float64, requires_grad=True)
    chain(x, operations).backward()
    return x.grad.item()


def khata_network(x, target, layers):
    h, weights = x, []
    for n, (w, b) in enumerate(layers, 1):
        weights += [variable(f"W{n}", w), variable(f"b{n}", b)]
        h = h @ weights[-2] + weights[-1]
        h = relu(h) if n < len(layers) else h
    gradients = backward(mean((h - target) ** 2))
    return [gradients[weight] for weight in weights]


def numpy_network(x, target, layers):
    hs, gradients = [x], []
    for n, (w, b) in enumerate(layers, 1):
        z = hs[-1] @ w + b
        hs.append(np.maximum(z, 0) if n < len(layers) else z)
    error = hs.pop() - target
    np.mean(error**2)
    upstream = 2 * error / error.size
    for w, _ in reversed(layers):
        h = hs.pop()
        gradients[:0] = [h.T @ upstream, upstream.sum(0)]
        if hs:
            upstream = (upstream @ w.T) * (h > 0)
    return gradients


def main():
    assert np.allclose([micrograd_chain(10_000), torch_chain(10_000)], khata_chain(10_000))
    ours, *peers = in_turns(*(partial(work, 10_000) for work in (khata_chain, micrograd_chain, torch_chain)))
    for peer, theirs in zip(("micrograd", "PyTorch"), peers, strict=True):
        report("10,000 scalar operations and back", ours, peer, theirs, "2×")
    report("100,000 scalar operations and back", seconds(lambda: khata_chain(100_000), repeats=3))

    normal = np.random.default_rng(0).normal
    layers = [(normal(size=(m, n)) / m**0.5, normal(size=n)) for m, n in pairwise(SIZES)]
    problem = normal(size=(BATCH, SIZES[0])), normal(size=(BATCH, SIZES[-1])), layers
    assert all(map(np.allclose, khata_network(*problem), numpy_network(*problem), strict=True))
    ours, theirs = in_turns(lambda: khata_network(*problem), lambda: numpy_network(*problem))
    report("784-256-128-10 network at batch 32, and back", ours, "NumPy by hand", theirs, "at least 0.67×")


if __name__ == "__main__":
    # micrograd sorts its graph by recursion, and needs room for it.
    sys.setrecursionlimit(100_000)
    threading.stack_size(256 * 2**20)
    threading.Thread(target=main).start()
