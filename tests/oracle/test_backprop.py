"""The backprop topic against PyTorch, SciPy and scikit-learn, on seeded random inputs."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from scipy import stats
from sklearn import metrics
from sklearn.linear_model import Perceptron
from torch import nn
from torch.nn import functional

import khata

FUNCTIONS = {
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "relu": torch.relu,
    "softmax": lambda x: torch.softmax(x, -1),
    "sum": torch.sum,
    "mean": torch.mean,
}


@pytest.fixture(params=range(30))
def rng(request):
    return np.random.default_rng(request.param)


def leaf(values):
    return torch.tensor(values, dtype=torch.float64, requires_grad=True)


def agree(solution, **expected):
    for name, value in expected.items():
        value = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        assert np.shape(solution[name]) == value.shape, name
        np.testing.assert_allclose(solution[name], value, rtol=1e-7, atol=1e-9, err_msg=name)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


def random_statement(rng, nodes):
    """Some text and its value, made from two earlier names."""
    (a, x), (b, y) = (list(nodes.items())[n] for n in rng.integers(len(nodes), size=2))
    function = rng.choice([name for name in FUNCTIONS if x.ndim or name != "softmax"])
    forms = {
        f"{a} + {b}": lambda: x + y,
        f"{a} - 2*{b}": lambda: x - 2 * y,
        f"{a} * {b}": lambda: x * y,
        f"{a} / (1 + {b}^2)": lambda: x / (1 + y**2),
        f"{a} @ {b}": lambda: x @ y,
        f"{function}({a}) * {b}": lambda: FUNCTIONS[function](x) * y,
        f"log(1 + exp(-{a})) + sqrt({b}*{b} + 1)": lambda: torch.log(1 + torch.exp(-x)) + torch.sqrt(y * y + 1),
        f"(1 + sigmoid({a}))^tanh({b})": lambda: (1 + torch.sigmoid(x)) ** torch.tanh(y),
    }
    text = str(rng.choice(list(forms)))
    try:
        return text, forms[text]()
    except RuntimeError:  # the shapes do not fit
        return random_statement(rng, nodes)


def test_graph(rng):
    shapes = {"s": (), "v": (3,), "M": (3, 3), "col": (3, 1), "row": (1, 3), "one": (1,)}
    values = {name: rng.uniform(-1, 1, shape) for name, shape in shapes.items()}
    nodes, lines = {name: leaf(value) for name, value in values.items()}, []
    for n in range(12):
        text, nodes[f"n{n}"] = random_statement(rng, nodes)
        nodes[f"n{n}"].retain_grad()
        lines.append(f"n{n} = {text}")
    output = nodes["n11"].sum() + nodes["n10"].mean() * nodes["n9"].sum()
    output.backward()
    program = "\n".join([*rng.permutation(lines), "L = sum(n11) + mean(n10) * sum(n9)"])
    gradients = {f"grad_{name}": 0 * node if node.grad is None else node.grad for name, node in nodes.items()}
    agree(khata.solve("graph", program=program, values=values), L=output, n11=nodes["n11"], **gradients)


def test_perceptron(rng):
    examples, labels, w = rng.integers(-3, 4, (12, 4)), rng.choice([-1, 1], 12), rng.integers(-2, 3, 4)
    labels[:2] = 1, -1
    model = Perceptron(fit_intercept=False, shuffle=False, max_iter=1, tol=None, eta0=0.5)
    model.fit(examples, labels, coef_init=w.astype(float))
    solution = khata.solve("perceptron", w=w, examples=examples, labels=labels, lr=0.5)
    assert solution["weights"][-1] == model.coef_[0].tolist()


@pytest.mark.parametrize("loss_fn", ["half-squared", "squared", "cross-entropy"])
def test_backprop(rng, loss_fn):
    sizes = rng.integers(1, 6, rng.integers(2, 6))
    activations = [str(name) for name in rng.choice(["relu", "sigmoid", "tanh", "linear", "softmax"], len(sizes) - 1)]
    if loss_fn == "cross-entropy":
        activations[-1] = str(rng.choice(["sigmoid", "softmax"]))
    weights = [rng.normal(size=(fan_out, fan_in)) for fan_in, fan_out in pairwise(sizes)]
    biases, x, y = [rng.normal(size=size) for size in sizes[1:]], rng.normal(size=sizes[0]), rng.random(sizes[-1])
    inputs = {"x": x, "weights": weights, "biases": biases, "activations": activations, "target": y}
    solution = khata.solve("backprop", **inputs, lr=0.3, loss_fn=loss_fn)
    layers, target = [(leaf(W), leaf(b)) for W, b in zip(weights, biases, strict=True)], torch.tensor(y)

    def forward():
        h = torch.tensor(x)
        for (W, b), activation in zip(layers, activations, strict=True):
            z = functional.linear(h, W, b)
            h = z if activation == "linear" else FUNCTIONS[activation](z)
        if loss_fn != "cross-entropy":
            return h, functional.mse_loss(h, target, reduction="sum") / (2 if loss_fn == "half-squared" else 1)
        of_logits = functional.cross_entropy if activation == "softmax" else functional.binary_cross_entropy_with_logits
        return h, of_logits(z, target, reduction="sum")

    output, loss = forward()
    loss.backward()
    torch.optim.SGD([part for layer in layers for part in layer], lr=0.3).step()
    expected = dict(zip(("new_output", "new_loss"), forward(), strict=True))
    for n, (W, b) in enumerate(layers, 1):
        expected |= {f"dW{n}": W.grad, f"db{n}": b.grad, f"new_W{n}": W, f"new_b{n}": b}
    agree(solution, output=output, loss=loss, **expected)


def test_softmax_loss(rng):
    logits = leaf(rng.normal(size=(rng.integers(1, 5), 6)) * rng.choice([1, 10, 1000]))
    target, smoothing = rng.integers(6, size=len(logits)), rng.choice([0, 0.2])
    loss = functional.cross_entropy(logits, torch.tensor(target), label_smoothing=smoothing)
    loss.backward()
    solution = khata.solve("softmax-loss", logits=logits.tolist(), target=target, smoothing=smoothing)
    agree(solution, probs=logits.softmax(-1), loss=loss, grad=logits.grad)


def test_parameters_and_their_memory(rng):
    sizes, bias = rng.integers(1, 40, rng.integers(2, 6)).tolist(), bool(rng.integers(2))
    model = nn.Sequential(*(nn.Linear(fan_in, fan_out, bias) for fan_in, fan_out in pairwise(sizes)))
    parameters = list(model.parameters())
    params = sum(map(torch.numel, parameters))
    agree(khata.solve("mlp-params", sizes=sizes, bias=bias), params=params)
    adam = torch.optim.Adam(parameters)
    model(torch.ones(sizes[0])).sum().backward()
    adam.step()
    held = [(p, p.grad, adam.state[p]["exp_avg"], adam.state[p]["exp_avg_sq"]) for p in parameters]
    training, weights = sum(t.nbytes for four in held for t in four), sum(p.half().nbytes for p in parameters)
    agree(khata.solve("model-memory", params=params, dtype="fp16"), weight_bytes=weights, training_bytes=training)


def test_init_std(rng):
    fan_in, fan_out = rng.integers(200, 600, 2).tolist()
    for scheme, fill in {"he": nn.init.kaiming_normal_, "xavier": nn.init.xavier_normal_}.items():
        drawn = fill(torch.empty(fan_out, fan_in), generator=torch.Generator().manual_seed(0))
        unit = torch.empty(fan_out, fan_in).normal_(generator=torch.Generator().manual_seed(0))
        solution = khata.solve("init-std", fan_in=fan_in, fan_out=fan_out, scheme=scheme)
        assert solution["std"] == pytest.approx(float(drawn.std() / unit.std()), rel=1e-5)


def test_shapes(rng):
    for _ in range(10):
        a, b = (rng.choice([0, 1, 1, 1, 2, 3], rng.integers(5)).tolist() for _ in range(2))
        tensor = torch.empty(a, dtype=torch.bfloat16)
        agree(khata.solve("tensor-memory", shape=a, dtype="bf16"), elements=tensor.numel(), bytes=tensor.nbytes)
        try:
            shape = list(torch.broadcast_shapes(a, b))
        except RuntimeError:
            with pytest.raises(khata.InputError):
                khata.solve("broadcast", a=a, b=b)
        else:
            agree(khata.solve("broadcast", a=a, b=b), shape=shape)


def test_loss(rng):
    size, weights = rng.integers(1, 9), rng.normal(size=4)
    cases = {
        "mse": (rng.normal(size=size), rng.normal(size=size), functional.mse_loss),
        "binary-cross-entropy": (rng.random(size), rng.choice([0, 0.3, 1], size), functional.binary_cross_entropy),
        "hinge": (
            2 * rng.normal(size=size),
            rng.choice([-1.0, 1.0], size),
            lambda scores, y: functional.margin_ranking_loss(scores, 0 * y, y, margin=1),
        ),
    }
    for loss_fn, (predictions, targets, function) in cases.items():
        scores = leaf(predictions)
        loss = function(scores, torch.tensor(targets)) + 0.1 * (weights @ weights)
        loss.backward()
        inputs = {"predictions": predictions, "targets": targets, "weights": weights}
        agree(khata.solve("loss", **inputs, loss_fn=loss_fn, l2=0.1), loss=loss, grad=scores.grad)


@pytest.mark.parametrize(("units", "base"), [("nats", None), ("bits", 2)])
def test_entropy(rng, units, base):
    p, q = rng.dirichlet(np.ones(rng.integers(1, 12)), 2)
    p, q = np.append(p, 0), np.append(q, 0)
    h, kl = stats.entropy(p, base=base), stats.entropy(p, q, base=base)
    agree(khata.solve("entropy", p=p, q=q, units=units), entropy=h, kl=kl, cross_entropy=h + kl)


def test_classification_metrics(rng):
    labels = range(rng.integers(2, 7))
    actual, predicted = rng.choice(labels, (2, rng.integers(3, 40)))
    confusion = metrics.confusion_matrix(actual, predicted, labels=labels)

    def scores(average):
        options = {"labels": labels, "average": average, "zero_division": 0}
        return metrics.precision_recall_fscore_support(actual, predicted, **options)[:3]

    expected = dict(zip(("precision", "recall", "f1"), scores(None), strict=True))
    expected |= dict(zip(("macro_precision", "macro_recall", "macro_f1"), scores("macro"), strict=True))
    expected |= {"micro_f1": scores("micro")[2], "weighted_f1": scores("weighted")[2]}
    expected |= {"accuracy": metrics.accuracy_score(actual, predicted)}
    agree(khata.solve("classification-metrics", confusion=confusion), **expected)
    agree(khata.solve("classification-metrics", confusion=confusion.T, rows="predicted"), **expected)
