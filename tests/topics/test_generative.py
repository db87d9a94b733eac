"""The generative calculations at their edges."""

import math

import pytest

from khata import InputError, solve
from khata.graph import backward
from khata.sheet import Slip

GUIDED = {"uncond": 1, "cond": 2, "scale": 3}
GAUSSIANS = {"mean1": 0, "cov1": 1, "mean2": 3, "cov2": 4}
STEP = {"x_t": 1, "noise": 0.5, "alpha_bar": 0.36, "alpha_bar_prev": 0.64}


@pytest.mark.parametrize(
    ("name", "inputs", "result", "expected"),
    [
        ("vae", {"mu": 0, "logvar": 0}, "kl_per_dim", 0),
        ("vae", {"mu": [0], "logvar": [-2000]}, "kl", 999.5),
        ("discriminator", {"p_data": 3, "p_g": 0}, "best", 1),
        ("gan", {"p_data": [1, 0], "p_g": [0, 1]}, "js", math.log(2)),
        ("gan", {"p_data": [1, 0], "p_g": [1e-30, 1]}, "value", 0),
        ("diffusion", {"betas": [0.5, 1]}, "snr", [1, 0]),
        ("diffusion", {"betas": [0.5, 0]}, "balance_step", 1),
        ("diffusion", {"beta_start": 0.1, "beta_end": 0.2, "steps": 1}, "alpha_bar", [0.9]),
        ("diffusion", {"beta_start": 0.5, "beta_end": 0.9, "steps": 2000, "t": 2000, "x0": 5, "noise": 2}, "x_t", 2),
        ("guidance", {**GUIDED, "x_t": 7, "alpha_bar": 1}, "x0", 7),
        ("frechet", {**GAUSSIANS, "mean1": [0], "cov2": [[4]]}, "distance", 10),
        ("frechet", {"mean1": [0, 0], "cov1": "1 3; 3 9", "mean2": [0, 0], "cov2": "9 -3; -3 1"}, "distance", 20),
        ("ddim-step", {**STEP, "alpha_bar_prev": 1}, "x_prev", 1),
    ],
)
def test_edges(name, inputs, result, expected):
    solution = solve(name, **inputs)
    assert solution[result] == pytest.approx(expected)
    assert all(check["holds"] for check in solution.to_dict()["checks"])


@pytest.mark.parametrize(
    ("name", "inputs", "named"),
    [
        ("vae", {"mu": [0, 1], "sigma": [1, 1, 1]}, "mu sigma"),
        ("discriminator", {"p_data": 0, "p_g": 0}, "p_data p_g"),
        ("gan", {"p_data": [0.5, 0.5], "p_g": [0.5, 0.4]}, "p_g"),
        ("diffusion", {"betas": [0, 0.1]}, "betas"),
        ("diffusion", {"betas": [0.1], "t": 2}, "t betas"),
        ("diffusion", {"betas": [0.1], "steps": 2}, "steps betas"),
        ("diffusion", {"beta_start": 0.1, "beta_end": 0.2, "steps": 1e12}, "steps"),
        ("frechet", {**GAUSSIANS, "cov2": -1}, "cov2"),
        ("frechet", {"mean1": [0, 0], "cov1": "2 1; 0 2", "mean2": [0, 0], "cov2": "1 0; 0 1"}, "cov1"),
        ("ddim-step", {**STEP, "alpha_bar_prev": 0.2}, "alpha_bar alpha_bar_prev"),
        ("ddim-step", {**STEP, "eta": 1}, "eta fresh_noise"),
    ],
)
def test_refusals(name, inputs, named):
    with pytest.raises(InputError) as refusal:
        solve(name, **inputs)
    assert set(named.split()) <= set(refusal.value.names)


@pytest.mark.parametrize(
    ("name", "inputs", "mistake", "result", "wrong"),
    [
        ("vae", {"mu": 2, "sigma": 1, "log_likelihood": -5}, "kl-added-to-elbo", "elbo", -3),
        ("vae", {"mu": 1, "sigma": 2, "noise": 1}, "variance-scales-noise", "z", 5),
        ("discriminator", {"p_data": 0.6, "p_g": 0.2}, "odds-for-probability", "best", 3),
        ("gan", {"p_data": [0.75, 0.25], "p_g": [0.25, 0.75]}, "generator-on-top", "discriminator", [0.25, 0.75]),
        ("diffusion", {"betas": [0.1, 0.2]}, "product-dropped", "alpha_bar", [0.9, 0.8]),
        ("diffusion", {"betas": [0.6, 0.7], "t": 2, "x0": 1, "noise": 1}, "betas-summed", "alpha_bar", [0.4, -0.3]),
        ("guidance", GUIDED, "predictions-swapped", "guided", -1),
        ("guidance", GUIDED, "difference-dropped", "guided", 7),
        ("frechet", GAUSSIANS, "mean-gap-not-squared", "distance", 4),
        ("frechet", GAUSSIANS, "two-dropped", "trace_term", 3),
        ("frechet", GAUSSIANS, "outer-root-taken", "distance", math.sqrt(10)),
        ("ddim-step", STEP, "square-root-dropped", "x0", 0.68 / 0.36),
        ("ddim-step", STEP, "old-noise-level-kept", "x_prev", 1.2),
        ("ddim-step", {**STEP, "eta": 1, "fresh_noise": 0}, "sigma-not-subtracted", "x_prev", 1.1),
    ],
)
def test_mistakes(name, inputs, mistake, result, wrong):
    solution = solve(name, **inputs)
    assert solution.rerun(Slip(mistake))[result] == pytest.approx(wrong)
    assert solution[result] != pytest.approx(wrong)


def test_diffusion_numbers_its_steps_from_one():
    steps = {step["name"]: step for step in solve("diffusion", betas=[0.1, 0.2]).to_dict()["steps"]}
    assert "ᾱ₂ = 0.9×0.8 = 0.72" in steps["alpha_bar"]["lines"]


def test_rounding_of_alpha_bar_is_carried_to_the_noisy_sample():
    solution = solve("diffusion", betas=[0.1, 0.2, 0.3], t=2, x0=1, noise=0)
    alpha_bar, x_t = (solution.steps_of(name)[0].node for name in ("alpha_bar", "x_t"))
    assert backward(x_t)[alpha_bar] == pytest.approx([0, 0.5 / math.sqrt(0.72), 0])
