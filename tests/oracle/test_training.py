"""The training topic against PyTorch and transformers, on seeded random inputs."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn import functional
from transformers import get_cosine_with_min_lr_schedule_with_warmup as cosine_schedule

import khata

OPTIMIZERS = {
    "sgd": lambda theta: torch.optim.SGD([theta], lr=0.1),
    "momentum": lambda theta: torch.optim.SGD([theta], lr=0.1, momentum=0.8),
    "averaged-momentum": lambda theta: torch.optim.SGD([theta], lr=0.1 * (1 - 0.8), momentum=0.8),
    "nesterov": lambda theta: torch.optim.SGD([theta], lr=0.1, momentum=0.8, nesterov=True),
    "adagrad": lambda theta: torch.optim.Adagrad([theta], lr=0.1, eps=1e-3),
    "rmsprop": lambda theta: torch.optim.RMSprop([theta], lr=0.1, alpha=0.95, eps=1e-3),
}


@pytest.fixture(params=range(20))
def rng(request):
    return np.random.default_rng(request.param)


def descend(make_optimizer, start, grads):
    theta = torch.tensor(start, requires_grad=True)
    optimizer, path = make_optimizer(theta), []
    for grad in grads:
        theta.grad = torch.tensor(grad)
        optimizer.step()
        path.append(theta.tolist())
    return path


def rates(make_schedule, start, steps):
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=start)
    schedule = make_schedule(optimizer)
    for step in range(steps):
        yield step, schedule.get_last_lr()[0]
        optimizer.step()
        schedule.step()


def test_batch_norm(rng):
    x = rng.normal(3, 5, (rng.integers(2, 9), rng.integers(1, 5)))
    names = ("running_mean", "running_var", "gamma", "beta", "eval_x")
    given = dict(zip(names, rng.uniform(0.1, 3, (5, x.shape[1])), strict=True))
    options = {"momentum": rng.random(), "eps": 10.0 ** rng.integers(-6, 0)}
    solution = khata.solve("batch-norm", x=x, **given, **options)
    *state, eval_x = map(torch.tensor, given.values())
    assert_allclose(solution["output"], functional.batch_norm(torch.tensor(x), *state, training=True, **options))
    assert_allclose([solution["new_running_mean"], solution["new_running_var"]], torch.stack(state[:2]))
    assert_allclose(solution["eval_output"], functional.batch_norm(eval_x[None], *state, **options)[0])


def test_layer_norm_and_rms_norm(rng):
    shape = rng.integers(1, 7, rng.integers(1, 3)).tolist()
    x, (gamma, beta), eps = rng.normal(3, 5, shape), rng.normal(size=(2, shape[-1])), 10.0 ** rng.integers(-6, 0)
    layer = functional.layer_norm(torch.tensor(x), shape[-1:], torch.tensor(gamma), torch.tensor(beta), eps)
    assert_allclose(khata.solve("layer-norm", x=x, gamma=gamma, beta=beta, eps=eps)["output"], layer)
    rms = functional.rms_norm(torch.tensor(x), shape[-1:], torch.tensor(gamma), eps)
    assert_allclose(khata.solve("rms-norm", x=x, gamma=gamma, eps=eps)["output"], rms)


def test_adamw(rng):
    grads = rng.normal(size=rng.integers(1, 30, rng.integers(1, 3))) * 10.0 ** rng.integers(-8, 4)
    theta, (beta1, beta2, lr, decay) = rng.normal(size=grads.shape[1:]), rng.random(4).tolist()
    path = descend(lambda theta: torch.optim.AdamW([theta], lr, (beta1, beta2), weight_decay=decay), theta, grads)
    solution = khata.solve("adamw", theta=theta, grads=grads, lr=lr, beta1=beta1, beta2=beta2, weight_decay=decay)
    assert_allclose(solution["thetas"], path)


@pytest.mark.parametrize("method", OPTIMIZERS)
def test_optimizer(rng, method):
    grads = rng.normal(size=rng.integers(1, 30, rng.integers(1, 3)))
    theta, settings = rng.normal(size=grads.shape[1:]), {"lr": 0.1, "momentum": 0.8, "decay": 0.95, "eps": 1e-3}
    solution = khata.solve("optimizer", theta=theta, grads=grads, method=method, **settings)
    assert_allclose(solution["thetas"], descend(OPTIMIZERS[method], theta, grads))


def test_warmup_cosine(rng):
    warmup, total, peak = int(rng.integers(10)), int(rng.integers(11, 60)), rng.random()
    inputs = {"peak": peak, "warmup": warmup, "total": total, "floor": peak * rng.random(), "warmup_from": "zero"}
    for step, lr in rates(lambda sgd: cosine_schedule(sgd, warmup, total, min_lr=inputs["floor"]), peak, total + 1):
        assert khata.solve("warmup-cosine", step=step, **inputs)["lr"] == pytest.approx(lr)


def test_step_decay(rng):
    every, factor = int(rng.integers(1, 9)), rng.random()
    for epoch, lr in rates(lambda sgd: torch.optim.lr_scheduler.StepLR(sgd, every, factor), 0.3, 30):
        solution = khata.solve("step-decay", initial=0.3, factor=factor, every=every, epoch=epoch)
        assert_allclose(solution["lr"], lr)


def test_dropout(rng):
    torch.manual_seed(rng.integers(1000))
    x, p = rng.normal(size=(3, 5)), rng.random()
    output = functional.dropout(torch.tensor(x), p)
    solution = khata.solve("dropout", p=p, x=x, mask=output.numpy() != 0)
    assert_allclose(solution["output"], output)
    assert_allclose(solution["eval_output"], functional.dropout(torch.tensor(x), p, training=False))


def test_grad_clip(rng):
    grad, limit = rng.normal(size=rng.integers(2, 6, rng.integers(1, 3))), rng.uniform(0.1, 5)
    parameter = torch.tensor(grad, requires_grad=True)
    parameter.grad = torch.tensor(grad)
    solution = khata.solve("grad-clip", grad=grad, max_norm=limit)
    assert_allclose(solution["norm"], torch.nn.utils.clip_grad_norm_(parameter, limit))
    assert_allclose(solution["clipped"], parameter.grad, rtol=1e-5)  # PyTorch adds 1e-6 to the norm


def test_vanishing_gradient(rng):
    factor, depth = rng.uniform(-2, 2), int(rng.integers(1, 200))
    x = h = torch.tensor(1.0, dtype=torch.float64, requires_grad=True)
    for _ in range(depth):
        h = factor * h
    h.backward()
    assert_allclose(khata.solve("vanishing-gradient", factor=factor, depth=depth)["product"], x.grad)


@pytest.mark.parametrize("stage", range(4))
def test_sharded_memory_against_one_ranks_tensors(rng, stage):
    gpus = int(rng.integers(1, 9))
    params = gpus * int(rng.integers(1, 500))
    half, full = torch.empty(params, dtype=torch.float16), torch.empty(params, dtype=torch.float32)
    in_sharding_order = [[full, full, full], [half], [half]]  # master weights and moments; gradients; weights
    held = [t.chunk(gpus)[0] if n < stage else t for n, part in enumerate(in_sharding_order) for t in part]
    assert khata.solve("sharded-memory", params=params, gpus=gpus, stage=stage)["bytes"] == sum(t.nbytes for t in held)
