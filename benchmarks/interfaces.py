"""Each feature through the library, a cold command and a web page, at a usual size and at ten times that."""

import json
import random
import sys
import tempfile
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

from timing import KHATA, cold_seconds, seconds, served, shown

import khata

draw = random.Random(int(sys.argv[1]) if sys.argv[1:] else 0)


def numbers(count):
    return ", ".join(f"{draw.uniform(-1, 1):.2f}" for _ in range(count))


def attention(scale, _):
    keys = 4 * scale
    inputs = {"q": numbers(4), **{name: "; ".join(numbers(4) for _ in range(keys)) for name in "kv"}}
    return f"solve: attention over {keys} keys", *solving("attention", inputs)


def formula(scale, _):
    program = "L = " + " + ".join(f"(tanh(w*{draw.randint(2, 99) / 100} + b) - 1)^2" for _ in range(2 * scale))
    return f"graph: {2 * scale} squared errors", *solving("graph", {"program": program, "values": "w=0.5 b=0.1"})


def solving(name, inputs):
    command = ["solve", name, *(f"{key}={value}" for key, value in inputs.items())]
    return lambda: khata.solve(name, **inputs).text(), command, ("GET", f"/en/solve/{name}/?{urlencode(inputs)}")


def wrong_answer(scale, _):
    name, inputs, answers = "softmax-loss", {"logits": numbers(4 * scale), "target": 0}, {"probs": numbers(4 * scale)}
    return (
        f"mark: {4 * scale} wrong probabilities",
        lambda: khata.mark(khata.solve(name, **inputs), answers).text(),
        ["mark", name, f"logits={inputs['logits']}", "target=0", "--answer", f"probs={answers['probs']}"],
        ("POST", "/api/mark", json.dumps({"calculation": name, "inputs": inputs, "answers": answers})),
    )


def working(scale, folder):
    pairs = [(draw.randint(2, 999), draw.randint(2, 999)) for _ in range(30 * scale)]
    text = "\n".join(rf"- The layer has ${a} \times {b} + {b} = {a * b + b}$ parameters." for a, b in pairs)
    (path := folder / f"working-{scale}.md").write_text(text)
    return (
        f"check: {len(pairs)} lines of Markdown",
        lambda: khata.check(text).text(),
        ["check", path],
        ("POST", "/en/check/", urlencode({"working": text, "do": "check"})),
    )


def model(scale, folder):
    config = {"model_type": "qwen2_moe", "num_hidden_layers": 24 * scale, "decoder_sparse_step": 2}
    (path := folder / f"config-{scale}.json").write_text(json.dumps(config))
    return (
        f"model: {24 * scale} layers, half of them experts",
        lambda: khata.model(config, tokens=4096, rank=8).text(),
        ["model", path, "tokens=4096", "rank=8"],
        ("POST", "/en/model/", urlencode({"config": json.dumps(config), "tokens": 4096, "rank": 8})),
    )


def fetch(connection, *request):
    connection.request(*request)
    response = connection.getresponse()
    assert response.read() and response.status == 200, (request[1], response.status)


def main():
    print(f"{'':<44}{'library':>10}{'command':>10}{'web':>10}")
    with tempfile.TemporaryDirectory() as folder, served() as (_, port):
        for feature in (attention, formula, wrong_answer, working, model):
            for scale in (1, 10):
                work, call, command, request = feature(scale, Path(folder))
                connection = HTTPConnection("127.0.0.1", port)
                times = [
                    seconds(call, 3),
                    cold_seconds(*KHATA, *command, repeats=5),
                    seconds(lambda it=connection, request=request: fetch(it, *request), 5),
                ]
                print(f"{work:<44}" + "".join(f"{shown(taken):>10}" for taken in times), flush=True)
    for command in (["list"], ["book", "5"], ["explain", "attention"]):
        print(f"{'khata ' + ' '.join(command):<54}{shown(cold_seconds(*KHATA, *command, repeats=5)):>10}")


if __name__ == "__main__":
    main()
