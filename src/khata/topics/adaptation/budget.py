"""What fills a context window, and what that costs in tokens and in waiting."""

from khata.graph import Node, added, equal
from khata.locale import Unit
from khata.sheet import Draw, Inputs, Sheet, calculation, count, number

TOKENS, RATE = Unit.TOKENS, Unit.TOKENS_PER_SECOND


def _prompt(draw: Draw) -> Inputs:
    inputs = {
        "context": draw.pick(8192, 16384, 32768),
        "system": draw.whole(200, 1500, 100),
        "chunks": draw.whole(3, 8),
        "chunk_tokens": draw.whole(200, 500, 50),
        "question": draw.whole(50, 200, 50),
        "reserved": draw.pick(512, 1000, 1024),
    }
    if draw.easy:
        return inputs
    inputs |= {"history": draw.whole(400, 1400, 100), "output": draw.whole(40, 400, 20)}
    if draw.hard:
        return {**inputs, "prefill_rate": draw.pick(500, 1000, 2000), "decode_rate": draw.pick(5, 10, 20)}
    return {**inputs, "requests": draw.whole(1, 9) * draw.pick(10_000, 100_000)}


@calculation("token-budget", _prompt)
def token_budget(
    s: Sheet,
    context: Node = count("W", unit=TOKENS),
    system: Node = count("S", default=0, least=0, unit=TOKENS),
    chunks: Node = count("k", default=0, least=0),
    chunk_tokens: Node = count("c", default=0, least=0, unit=TOKENS),
    history: Node = count("H", default=0, least=0, unit=TOKENS),
    question: Node = count("Q", default=0, least=0, unit=TOKENS),
    reserved: Node = count("R", default=0, least=0, unit=TOKENS),
    output: Node | None = count("O", default=None, least=0, unit=TOKENS),
    requests: Node | None = count("n", default=None, least=0),
    prefill_rate: Node | None = number("v_p", default=None, above=0, unit=RATE),
    decode_rate: Node | None = number("v_d", default=None, above=0, unit=RATE),
) -> None:
    retrieved = s.trap(chunks * chunk_tokens, one_chunk_only=chunk_tokens)
    parts = [part for part in (system, retrieved, history, question) if part] or [system]
    prompt = s.result("input_tokens", added(parts), "I", TOKENS, aka="input, prompt")
    spare = s.trap(context - prompt - reserved, reserve_not_subtracted=context - prompt)
    spare = s.result("headroom", spare, "F", TOKENS, aka="free, spare, left")
    if requests is not None:
        s.result("total_input", requests * prompt, "I_all", TOKENS)
        if output is not None:
            s.result("total_output", requests * output, "O_all", TOKENS)
        s.result("total_system", requests * system, "S_all", TOKENS)
    if output is not None and prompt + output:
        s.result("input_share", prompt / (prompt + output), "f_I", Unit.FRACTION)
    if prompt:
        s.result("system_share", system / prompt, "f_S", Unit.FRACTION)
    if prefill_rate:
        ttft = s.result("ttft", prompt / prefill_rate, "TTFT", Unit.SECONDS)
        if decode_rate and output is not None:
            s.require(output, "no-output")
            rest = s.trap(output - 1, first_token_counted_twice=output)
            s.result("latency", ttft + rest / decode_rate, "t", Unit.SECONDS, aka="E2E")
    s.check("fills-window", lambda: equal(added([*parts, reserved, spare]), context))
    s.meaning("fits" if spare >= 0 else "overflows", tokens=abs(spare.value))
    s.ask("input_tokens", *(("total_input",) if requests and not prefill_rate else ()), "headroom", "latency")
