"""The generative calculations against PyTorch, SciPy and what each formula is meant to achieve."""

import numpy as np
import pytest
import torch
from scipy.linalg import sqrtm
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import jensenshannon
from scipy.special import xlogy
from torch.distributions import Normal, kl_divergence

from khata import solve


@pytest.fixture(params=range(40))
def rng(request):
    return np.random.default_rng(request.param)


def test_vae(rng):
    mu, logvar = rng.normal(0, 2, (2, 7))
    theirs = kl_divergence(Normal(torch.tensor(mu), torch.tensor(logvar / 2).exp()), Normal(0, 1))
    for spread in ({"logvar": logvar}, {"sigma": np.exp(logvar / 2)}):
        ours = solve("vae", mu=mu, **spread, log_likelihood=-3, beta=2)
        assert ours["kl_per_dim"] == pytest.approx(theirs.tolist())
        assert ours["loss"] == pytest.approx(3 + 2 * theirs.sum().item())


def test_discriminator(rng):
    real, fake = rng.uniform(0.01, 5, 2)
    found = minimize_scalar(lambda d: -real * np.log(d) - fake * np.log(1 - d), bounds=(0, 1))
    assert solve("discriminator", p_data=real, p_g=fake)["best"] == pytest.approx(found.x, abs=1e-4)


def test_gan(rng):
    weights = rng.random((2, 8)) * (rng.random((2, 8)) < 0.6) + np.eye(2, 8)
    p, q = weights / weights.sum(1, keepdims=True)
    ours = solve("gan", p_data=p, p_g=q)
    best = np.array(ours["discriminator"])
    assert ours["js"] == pytest.approx(jensenshannon(p, q) ** 2)
    assert ours["value"] == pytest.approx((xlogy(p, best) + xlogy(q, 1 - best)).sum())


def test_diffusion(rng):
    steps, (x0, noise), end = int(rng.integers(2, 1500)), rng.normal(size=(2, 3)), rng.uniform(0.01, 0.05)
    t, signal, variance = int(rng.integers(1, steps)), 1.0, 0.0
    for beta in torch.linspace(1e-4, end, steps, dtype=torch.float64)[:t].tolist():  # one noising step at a time
        signal, variance = signal * (1 - beta) ** 0.5, variance * (1 - beta) + beta
    ours = solve("diffusion", beta_start=1e-4, beta_end=end, steps=steps, t=t, x0=x0, noise=noise)
    assert ours["snr"][t - 1] == pytest.approx(signal**2 / variance)
    assert ours["x_t"] == pytest.approx(signal * x0 + variance**0.5 * noise)


def test_guidance(rng):
    (uncond, cond, x0), scale, kept = rng.normal(size=(3, 5)), rng.uniform(0, 12), rng.uniform(0.01, 1)
    guided = torch.lerp(torch.tensor(uncond), torch.tensor(cond), scale).numpy()
    given = {"uncond": uncond, "cond": cond, "x_t": kept**0.5 * x0 + (1 - kept) ** 0.5 * guided, "alpha_bar": kept}
    assert solve("guidance", **given, scale=scale)["x0"] == pytest.approx(x0)
    assert solve("guidance", **given, scale=scale - 1, form="one-plus")["guided"] == pytest.approx(guided)


def test_ddim_step(rng):
    (x0, noise, fresh), (now, before) = rng.normal(size=(3, 4)), np.sort(rng.uniform(0.01, 0.99, 2))
    x_t, alpha = now**0.5 * x0 + (1 - now) ** 0.5 * noise, now / before
    given = {"x_t": x_t, "noise": noise, "alpha_bar": now, "alpha_bar_prev": before}
    assert solve("ddim-step", **given)["x_prev"] == pytest.approx(before**0.5 * x0 + (1 - before) ** 0.5 * noise)
    ddpm_mean = (x_t - (1 - alpha) / (1 - now) ** 0.5 * noise) / alpha**0.5
    ddpm_spread = (1 / (alpha / (1 - alpha) + 1 / (1 - before))) ** 0.5
    assert solve("ddim-step", **given, eta=1, fresh_noise=fresh)["x_prev"] == pytest.approx(
        ddpm_mean + ddpm_spread * fresh
    )


def test_frechet(rng):
    real, fake = rng.normal(size=(2, 40, rng.integers(2, 12))) * rng.uniform(0.1, 3, (2, 1, 1))
    (mean1, cov1), (mean2, cov2) = ((features.mean(0), np.cov(features.T)) for features in (real, fake))
    theirs = ((mean1 - mean2) ** 2).sum() + np.trace(cov1 + cov2 - 2 * sqrtm(cov1 @ cov2).real)
    assert solve("frechet", mean1=mean1, cov1=cov1, mean2=mean2, cov2=cov2)["distance"] == pytest.approx(theirs)
