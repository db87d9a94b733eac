"""A model under load: how long one answer takes, how many are in flight, and how many count."""

from khata.graph import Node, equal
from khata.locale import Unit
from khata.sheet import Draw, Either, Inputs, Sheet, calculation, count, number


def _stream(draw: Draw) -> Inputs:
    inputs = {"ttft": draw.number(0.2, 1.5), "tpot": draw.pick(0.02, 0.025, 0.04, 0.05)}
    if draw.easy:
        return {**inputs, "tokens": draw.whole(11, 51, 5)}
    inputs |= {"tokens": draw.whole(20, 120, 10), "batch": draw.pick(4, 8, 16, 32)}
    return (
        {**inputs, "tpot": draw.number(0.012, 0.06, 0.001), "tokens": draw.pick(32, 64, 128)} if draw.hard else inputs
    )


@calculation("latency", _stream)
def latency(
    s: Sheet,
    ttft: Node = number("TTFT", least=0, unit=Unit.SECONDS),
    tpot: Node = number("TPOT", least=0, unit=Unit.SECONDS),
    tokens: Node = count("n"),
    batch: Node = count("B", default=1),
) -> None:
    decode = s.trap(tokens - 1, first_token_counted_twice=tokens) * tpot
    e2e = s.result("e2e", ttft + decode, "T", Unit.SECONDS, aka="E2E, latency, total time")
    rate = s.trap(tokens / e2e, total_rate_for_user=batch * tokens / e2e, ttft_ignored=lambda: 1 / tpot)
    rate = s.result("user_rate", rate, "r", Unit.TOKENS_PER_SECOND, aka="per user")
    throughput = s.trap(batch * rate, total_rate_for_user=rate, batch_dropped=rate)
    throughput = s.result("throughput", throughput, "R", Unit.TOKENS_PER_SECOND)
    s.check("all-tokens", lambda: equal(throughput * e2e, batch * tokens))
    s.meaning("waiting", e2e=e2e, share=ttft / e2e)
    if batch > 1:
        s.meaning("batched", rate=rate, throughput=throughput)
    s.ask("e2e", "user_rate", *["throughput"] * (batch.value > 1))


def _traffic(draw: Draw) -> Inputs:
    if draw.easy:
        return {"arrival_rate": draw.whole(2, 20), "latency": draw.whole(2, 9)}
    rate, wait = draw.whole(20, 400, 10) if draw.hard else draw.whole(4, 30, 2), draw.number(1.5, 6, 0.5)
    return {"arrival_rate": rate, "latency": wait / 10 if draw.hard else wait, "slots": draw.pick(16, 32, 48, 64)}


@calculation("littles-law", _traffic)
def littles_law(
    s: Sheet,
    arrival_rate: Node = number("λ", least=0, unit=Unit.REQUESTS_PER_SECOND),
    latency: Node = number("W", least=0, unit=Unit.SECONDS),
    slots: Node | None = count("c", default=None),
) -> None:
    divided = Either(lambda: arrival_rate / latency, lambda: latency / arrival_rate)
    in_flight = s.result("in_flight", s.trap(arrival_rate * latency, divided=divided), "L", aka="concurrency")
    if latency:
        s.check("leaving", lambda: equal(in_flight / latency, arrival_rate))
    if slots is None:
        s.meaning("at-once", in_flight=in_flight)
    else:
        overloaded = s.result("overloaded", in_flight > slots)
        s.meaning("queues" if overloaded else "fits", in_flight=in_flight, slots=slots)
    s.ask("overloaded", "in_flight")


def _window(draw: Draw) -> Inputs:
    seconds = draw.by_level(draw.pick(10, 50, 100), draw.pick(20, 40, 60, 120), draw.pick(300, 600, 900, 3600))
    requests = seconds * draw.whole(2, 30) if not draw.hard else draw.whole(2000, 40000, 100)
    within = requests * draw.whole(60, 95, draw.by_level(10, 5, 1)) // 100
    return {"requests": requests, "within_slo": within, "seconds": seconds}


@calculation("goodput", _window)
def goodput(
    s: Sheet,
    requests: Node = count("N", least=0),
    within_slo: Node = count("N_ok", least=0),
    seconds: Node = number("T", above=0, unit=Unit.SECONDS),
) -> None:
    s.require(within_slo.value <= requests.value, "more-than-all")
    throughput = s.result("throughput", requests / seconds, "R", Unit.REQUESTS_PER_SECOND)
    good = s.trap(within_slo, slo_ignored=requests, late_ones_counted=requests - within_slo) / seconds
    good = s.result(
        "goodput", s.trap(good, share_for_rate=lambda: within_slo / requests), "G", Unit.REQUESTS_PER_SECOND
    )
    s.check("with-late", lambda: equal(good + (requests - within_slo) / seconds, throughput))
    s.meaning("share" if requests else "idle", share=within_slo / requests if requests else 0)


def _job(draw: Draw) -> Inputs:
    tokens = draw.by_level(draw.whole(1, 60) * 1000, draw.whole(1, 50) * 10**6, draw.whole(12, 900, 12) * 10**6)
    return {"tokens": tokens, "throughput": draw.whole(300, 9000, 150) if draw.hard else draw.pick(200, 400, 500, 2000)}


@calculation("gpu-time", _job)
def gpu_time(
    s: Sheet,
    tokens: Node = count("N", least=0),
    throughput: Node = number("R", above=0, unit=Unit.TOKENS_PER_SECOND),
) -> None:
    seconds = s.trap(tokens / throughput, inverted=lambda: throughput / tokens, multiplied=tokens * throughput)
    seconds = s.result("gpu_seconds", seconds, "T", Unit.SECONDS, aka="time")
    s.check("tokens-back", lambda: equal(seconds * throughput, tokens))
    s.meaning("each", each=1 / throughput, hours=seconds / 3600)
