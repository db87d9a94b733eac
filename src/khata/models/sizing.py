"""The calculation behind `khata.model`. It is made afresh for each config, whose sizes are its givens."""

from collections.abc import Mapping
from typing import Any

from khata.graph import Node
from khata.locale import InputError, Message, Unit, Words, quoted
from khata.models import memory as space
from khata.models.adapters import ALL_LINEAR, Targets, lora
from khata.models.config import Config, refuse, wrong
from khata.models.families import Architecture, architecture
from khata.models.parameters import Parameters
from khata.models.sizes import SYMBOLS, Sizes, symbol
from khata.sheet import Calculation, Inputs, Kind, Sheet, Solution, count, dtype
from khata.sheet.admission import admitted

WORDS = Words("models", ("model",))

INPUTS: dict[str, Kind] = {
    "tokens": count("T", default=None, unit=Unit.TOKENS),
    "batch": count("B", default=1),
    "dtype": dtype(None),
    "kv_dtype": dtype(None, "b_kv"),
    "memory": count("M", default=None, unit=Unit.BYTES),
    "rank": count("r", default=None),
    "targets": Targets(default=None),
}

_EXAMPLE = {
    "tokens": 8192,
    "batch": 4,
    "dtype": "bf16",
    "memory": 80 * 2**30,
    "rank": 16,
    "targets": ["q_proj", "v_proj"],
}
_QUANTIZED = ("int8", "fp8", "int4")


class Sizing(Calculation):
    def __init__(self, model: Architecture, given: Inputs) -> None:
        super().__init__("model", "models", lambda s, *bound: self._work(s, bound), lambda _: _EXAMPLE, WORDS)
        self.model, self.given = model, given
        order = list(SYMBOLS)
        sizes = {name: size for name, size in model.config.sizes.items() if symbol(name)}
        self.sizes = sorted(sizes, key=lambda name: order.index(name) if name in order else len(order))
        self.kinds = {name: count(symbol(name) or "", default=sizes[name], least=0) for name in self.sizes} | INPUTS

    @property
    def title(self) -> Message:
        return self.words("sizing", name=self.model.name)

    def label(self, name: str) -> Message:
        """A size goes by its key in the config."""
        if name in INPUTS:
            return super().label(name)
        return self.words("key", key=self.model.config.keys[name].removeprefix("text_config."))

    def _work(self, s: Sheet, bound: tuple[Any, ...]) -> None:
        model, nodes = self.model, dict(zip(self.kinds, bound, strict=True))
        n = Sizes(s, model.config, nodes)
        s.assume("named" if model.is_named else "unnamed", name=model.name)
        parameters = Parameters(n, model)
        weights = space.weights(s, parameters, nodes["dtype"])
        s.meaning("weights", params=parameters.total, weights=weights, dtype=s.inputs["dtype"])
        if parameters.idle:
            s.meaning("active", share=parameters.active.value / parameters.total.value)
        if model.family.caches:
            self._serve(n.within(model.family.stacks[-1].scope), nodes, weights)
        elif nodes["tokens"] or nodes["memory"] is not None:
            s.note("no-cache")
        if nodes["rank"]:
            adapted = lora(s, parameters.tensors, nodes["rank"], nodes["targets"])
            s.meaning("lora", share=adapted.value / parameters.total.value)
        self._state_defaults(n)
        last = [name for name in ("kv_bytes", "lora_params", "requests") if name in s.results]
        s.ask("params", *last)

    def _serve(self, n: Sizes, nodes: Mapping[str, Node], weights: Node) -> None:
        s = n.sheet
        s.needs("memory", "tokens")
        if nodes["batch"].value > 1:
            s.needs("batch", "tokens")
        one = space.cache(n, self.model.family.sliding, nodes["tokens"], nodes["batch"], nodes["kv_dtype"])
        if one is not None:
            s.meaning("cache", tokens=nodes["tokens"], one=one)
        if one is not None and nodes["memory"] is not None:
            fitting = space.requests(s, nodes["memory"], weights, one)
            s.meaning("requests" if fitting else "no-room", requests=fitting, memory=nodes["memory"])

    def _state_defaults(self, n: Sizes) -> None:
        s, config = n.sheet, self.model.config
        absent = [name for name in n.consulted if name in config.absent and config.values[name] not in (None, ())]
        taken = [
            s.say("notes", "default", key=config.keys[name], value=_as_json(config.values[name])) for name in absent
        ]
        if taken:
            s.assume("defaults", type=self.model.model_type, values=taken)
        if "kv_heads" in n.consulted and config.values.get("kv_heads", 0) is None:
            s.assume("ungrouped", key=config.keys["kv_heads"])
        if "dtype" not in self.given:
            s.assume("own-dtype" if _own_dtype(config) else "no-dtype", dtype=s.inputs["dtype"])
        if "kv_dtype" not in self.given and s.inputs.get("kv_dtype") not in (None, s.inputs["dtype"]):
            s.assume("kv-16-bit")
        if config.is_quantized or s.inputs["dtype"] in _QUANTIZED:
            s.assume("quantized" if s.inputs["dtype"] in _QUANTIZED else "unquantized", dtype=s.inputs["dtype"])
        s.assume("training")


def size(content: Mapping[str, Any], given: Mapping[str, Any]) -> Solution:
    model = architecture(content)
    asked = QUESTION.read(given)
    sizing = Sizing(model, asked)
    return sizing.run(sizing.read(asked | _filled_in(model, asked)))


def _filled_in(model: Architecture, asked: Inputs) -> Inputs:
    """The inputs whose defaults depend on the config, or on one another."""
    weights = asked.get("dtype") or _own_dtype(model.config) or "fp32"
    filled: Inputs = {"dtype": weights}
    if model.family.caches:
        is_packed = weights == "fp32" and "dtype" not in asked and model.config.is_quantized
        filled["kv_dtype"] = asked.get("kv_dtype", "fp16" if weights in _QUANTIZED or is_packed else weights)
    if "rank" in asked:
        filled["targets"] = asked.get("targets", [ALL_LINEAR])
    elif "targets" in asked:
        raise InputError(refuse("targets-need-rank"))
    return filled


def _own_dtype(config: Config) -> str | None:
    for key in ("dtype", "torch_dtype", "text_config.dtype", "text_config.torch_dtype"):
        if (written := config.at(key)) is not None and quoted(written) != "auto":
            if not isinstance(written, str) and not hasattr(written, "itemsize"):  # torch's own types have that
                raise wrong(key, "a-name", written)
            try:
                return str(INPUTS["dtype"].read(key, admitted(key, written)))
            except InputError:
                raise InputError(refuse("unknown-dtype", key=key, given=quoted(written))) from None
    return None


def _as_json(value: Any) -> Any:
    return str(value).lower() if isinstance(value, bool) else value


# What may be asked of any model, for forms and help: its `kinds`, `label` and `words`.
QUESTION = Calculation("model", "models", lambda s: None, lambda _: _EXAMPLE, WORDS)
QUESTION.kinds = INPUTS
