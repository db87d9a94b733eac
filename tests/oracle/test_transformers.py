"""Recurrent cells, attention and transformer sizes against PyTorch and transformers."""

import numpy as np
import pytest
import torch
import transformers
from numpy.testing import assert_allclose
from torch import nn
from transformers.models.distilbert.modeling_distilbert import create_sinusoidal_embeddings
from transformers.models.gptj import modeling_gptj as gptj
from transformers.models.llama import modeling_llama as llama

import khata


@pytest.fixture(params=range(20))
def sizes(request):
    """Seeds PyTorch, and draws so many whole numbers from 1 to `most`."""
    torch.manual_seed(request.param)
    with torch.no_grad():
        yield lambda count, most=8: torch.randint(1, most + 1, (count,)).tolist()


def normal(*shape):
    return 2 * torch.randn(*shape, dtype=torch.float64)


def params(module):
    return sum(parameter.numel() for parameter in module.parameters())


@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_rnn_step(sizes, activation):
    features, units = sizes(2)
    cell, x, h = nn.RNNCell(features, units, nonlinearity=activation).double(), normal(features), normal(units)
    weights = {"w_x": cell.weight_ih.data, "w_h": cell.weight_hh.data, "bias": cell.bias_ih + cell.bias_hh}
    arrays = {name: value.numpy() for name, value in {"x": x, "hidden": h, **weights}.items()}
    assert_allclose(khata.solve("rnn-step", activation=activation, **arrays)["h"], cell(x, h))


def test_gru_step(sizes):
    features, units = sizes(2)
    cell, x, h = nn.GRUCell(features, units, bias=False).double(), normal(features), normal(units)
    reset, update, candidate = (cell.weight_ih @ x).numpy().reshape(3, units)
    u_reset, u_update, u = cell.weight_hh.data.numpy().reshape(3, units, units)
    gates = {"update": update + u_update @ h.numpy(), "reset": reset + u_reset @ h.numpy()}
    assert_allclose(khata.solve("gru-step", candidate=candidate, hidden=h.numpy(), w_h=u, **gates)["h"], cell(x, h))


def test_lstm_step(sizes):
    features, units = sizes(2)
    cell, x, h, c = nn.LSTMCell(features, units).double(), normal(features), normal(units), normal(units)
    sums = (cell.weight_ih @ x + cell.bias_ih + cell.weight_hh @ h + cell.bias_hh).numpy().reshape(4, units)
    gates = dict(zip(("input", "forget", "candidate", "output"), sums, strict=True))
    solution = khata.solve("lstm-step", cell=c.numpy(), **gates)
    assert_allclose([solution["h"], solution["c"]], torch.stack(cell(x, (h, c))))


@pytest.mark.parametrize("layer", [nn.RNN, nn.GRU, nn.LSTM])
def test_rnn_params(sizes, layer):
    features, units = sizes(2, 90)
    module, inputs = layer(features, units), {"cell": layer.__name__, "input_size": features, "hidden_size": units}
    assert khata.solve("rnn-params", style="pytorch", **inputs)["params"] == params(module)
    assert khata.solve("rnn-params", **inputs)["params"] == params(module) - module.bias_hh_l0.numel()


@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("causal", [True, False])
def test_attention(sizes, scale, causal):
    queries, keys, d_k, d_v = sizes(4)
    q, k, v = normal(queries, d_k), normal(keys, d_k), normal(keys, d_v)
    expected = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=causal, scale=None if scale else 1)
    inputs = {"k": k.numpy(), "v": v.numpy(), "scale": scale, "causal": causal}
    assert_allclose(khata.solve("attention", q=q.numpy(), **inputs)["output"], expected)
    row = min(queries, keys) - 1
    alone = khata.solve("attention", q=q[row].numpy(), position=row if causal else None, **inputs)
    assert_allclose(alone["output"], expected[row])


def test_multi_head(sizes):
    heads, head_dim, batch, tokens = sizes(4)
    layer = nn.MultiheadAttention(heads * head_dim, heads, batch_first=True)
    x = torch.zeros(batch, tokens, heads * head_dim)
    _, scores = layer(x, x, x, average_attn_weights=False)
    solution = khata.solve("multi-head", d_model=heads * head_dim, heads=heads, batch=batch, tokens=tokens)
    assert (solution["head_dim"], solution["params"]) == (layer.head_dim, params(layer))
    assert (solution["scores_shape"], solution["scores_bytes"]) == (list(scores.shape), scores.nbytes)


def test_vit_patches(sizes):
    patch, rows, columns, channels = sizes(4)
    image = (rows * patch, columns * patch)
    small = {"hidden_size": 4, "num_hidden_layers": 0, "num_attention_heads": 1}
    model = transformers.ViTModel(
        transformers.ViTConfig(image_size=image, patch_size=patch, num_channels=channels, **small)
    )
    pixels = torch.zeros(1, channels, *image)
    _, values, patches = nn.functional.unfold(pixels, patch, stride=patch).shape
    expected = {"patches": patches, "tokens": model.embeddings(pixels).shape[1], "patch_values": values}
    assert khata.solve("vit-patches", image=image, patch=patch, channels=channels).results == expected


def test_positional_encoding(sizes):
    pairs, position = sizes(2, 60)
    table = torch.zeros(position + 1, 2 * pairs, dtype=torch.float64)
    create_sinusoidal_embeddings(position + 1, 2 * pairs, table)
    solution = khata.solve("positional-encoding", d_model=2 * pairs, position=position)
    assert_allclose(solution["encoding"], table[position], atol=1e-6)


def test_rope(sizes):
    (pairs,), positions = sizes(1, 16), sizes(2, 50)
    x = torch.randn(1, 1, 2, 2 * pairs)  # a query and a key, as two tokens
    rotary = llama.LlamaRotaryEmbedding(transformers.LlamaConfig(hidden_size=2 * pairs, num_attention_heads=1))
    halves, _ = llama.apply_rotary_pos_emb(x, x, *rotary(x, torch.tensor([positions])))
    sin, cos = gptj.create_sinusoidal_positions(51, 2 * pairs)[positions][None].chunk(2, -1)
    adjacent = gptj.apply_rotary_pos_emb(x.transpose(1, 2), sin, cos)
    q, k = x[0, 0].numpy()
    for pairing, turned in (("halves", halves[0, 0]), ("adjacent", adjacent[0, :, 0])):
        solution = khata.solve("rope", q=q, k=k, position=positions[0], key_position=positions[1], pairing=pairing)
        assert_allclose([solution["rotated"], solution["rotated_key"]], turned, atol=1e-4)
        assert_allclose(solution["score"], np.dot(*turned.numpy()), atol=1e-4)


@pytest.mark.parametrize("tied", [True, False])
def test_decoder_params(sizes, tied):
    (vocab, context, width, ffn), (layers,) = sizes(4, 90), sizes(1, 3)
    shape = {"vocab_size": vocab, "n_positions": context, "n_embd": width, "n_inner": ffn, "n_layer": layers}
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(n_head=1, tie_word_embeddings=tied, **shape))
    body = model.transformer
    solution = khata.solve(
        "decoder-params", vocab=vocab, context=context, d_model=width, ffn=ffn, layers=layers, tied=tied
    )
    embedding = params(body.wte) + params(body.wpe)
    assert solution.results == {"embedding": embedding, "block": params(body.h[0]), "params": params(model)}


def test_encoder_params(sizes):
    (vocab, positions, width, ffn), (layers, segments) = sizes(4, 90), sizes(2, 3)
    tables = {"vocab_size": vocab, "max_position_embeddings": positions, "type_vocab_size": segments}
    body = {"hidden_size": width, "intermediate_size": ffn, "num_hidden_layers": layers, "num_attention_heads": 1}
    model = transformers.BertModel(transformers.BertConfig(**tables, **body))
    inputs = {"vocab": vocab, "positions": positions, "segments": segments, "d_model": width, "ffn": ffn}
    assert khata.solve("encoder-params", layers=layers, **inputs).results == {
        "embedding": params(model.embeddings),
        "layer": params(model.encoder.layer[0]),
        "params": params(model),
    }


def test_kv_cache(sizes):
    layers, kv_heads, group, pairs, batch, tokens = sizes(6, 4)
    heads, width = kv_heads * group, kv_heads * group * 2 * pairs
    shape = {"hidden_size": width, "num_attention_heads": heads, "num_key_value_heads": kv_heads}
    config = transformers.LlamaConfig(vocab_size=4, intermediate_size=4, num_hidden_layers=layers, **shape)
    cache = transformers.LlamaModel(config)(torch.zeros(batch, tokens, dtype=torch.long)).past_key_values
    inputs = {
        "layers": layers,
        "d_model": width,
        "heads": heads,
        "kv_heads": kv_heads,
        "tokens": tokens,
        "batch": batch,
    }
    expected = sum(layer.keys.nbytes + layer.values.nbytes for layer in cache.layers)
    assert khata.solve("kv-cache", dtype="fp32", **inputs)["bytes"] == expected
