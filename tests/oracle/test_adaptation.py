"""The adaptation calculations against peft, PyTorch and brute force."""

import numpy as np
import pytest
import torch
from peft import LoraConfig, get_peft_model
from torch.ao.quantization.observer import MinMaxObserver

from khata import solve


@pytest.fixture(params=range(40))
def rng(request):
    return np.random.default_rng(request.param)


def test_lora(rng):
    d_in, d_out, rank, alpha, matrices, layers = map(int, rng.integers(1, (60, 60, 9, 33, 4, 4)))
    model = torch.nn.Sequential(*(torch.nn.Linear(d_in, d_out, bias=False) for _ in range(matrices * layers)))
    adapted = get_peft_model(model, LoraConfig(r=rank, lora_alpha=alpha, target_modules=r"\d+"))
    trained, everything = adapted.get_nb_trainable_parameters()
    ours = solve("lora", d_in=d_in, d_out=d_out, rank=rank, alpha=alpha, matrices=matrices, layers=layers)
    assert (ours["params"], ours["full_params"]) == (trained, everything - trained)
    assert ours["scaling"] == pytest.approx(model[0].scaling["default"])


@pytest.mark.parametrize("scheme", ["symmetric", "asymmetric"])
def test_quantize(rng, scheme):
    x, bits = torch.tensor(rng.normal(rng.normal(), 1, 12), dtype=torch.float32), int(rng.integers(2, 9))
    if scheme == "symmetric":
        low, high, form = (
            1 - 2 ** (bits - 1),
            2 ** (bits - 1) - 1,
            {"dtype": torch.qint8, "qscheme": torch.per_tensor_symmetric},
        )
    else:
        low, high, form = 0, 2**bits - 1, {}
    observer = MinMaxObserver(quant_min=low, quant_max=high, **form)
    observer(x)
    scale, zero = (value.item() for value in observer.calculate_qparams())
    ours = solve("quantize", x=x.numpy(), scheme=scheme, bits=bits)
    assert (ours["scale"], ours["zero_point"]) == (pytest.approx(scale), zero)
    theirs = torch.fake_quantize_per_tensor_affine(x, scale, zero, low, high)
    assert ours["dequantized"] == pytest.approx(theirs.tolist(), abs=1e-5)


def test_token_budget(rng):
    names = ("context", "system", "chunks", "chunk_tokens", "history", "question", "reserved", "output", "requests")
    given = dict(zip(names, map(int, rng.integers(1, 40, 9)), strict=True))
    prompt = "s" * given["system"] + "".join("c" * given["chunk_tokens"] for _ in range(given["chunks"]))
    prompt += "h" * given["history"] + "q" * given["question"]
    traffic = (prompt + "o" * given["output"]) * given["requests"]
    waits = [1 / 50 for _ in prompt] + [1 / 4 for _ in range(1, given["output"])]
    ours = solve("token-budget", **given, prefill_rate=50, decode_rate=4)
    assert ours["headroom"] + len(prompt) + given["reserved"] == given["context"]
    assert (ours["total_output"], ours["total_system"]) == (traffic.count("o"), traffic.count("s"))
    assert [ours["input_share"], ours["latency"]] == pytest.approx([1 - traffic.count("o") / len(traffic), sum(waits)])


def test_dpo(rng):
    logs, beta = -rng.uniform(0, rng.choice([10, 3000]), (4, rng.integers(1, 6))), rng.uniform(0.01, 1)
    chosen, rejected, ref_chosen, ref_rejected = torch.tensor(logs)
    theirs = -torch.nn.functional.logsigmoid(beta * ((chosen - rejected) - (ref_chosen - ref_rejected))).mean()
    given = dict(zip(("chosen", "rejected", "ref_chosen", "ref_rejected"), logs, strict=True))
    assert solve("dpo", **given, beta=beta)["loss"] == pytest.approx(theirs.item())
