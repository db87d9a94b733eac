"""A class of 200 on one server, a chapter's weight, and how long the static site takes to export.

The learners send equal parts solve, mark, a 10-line check and a new question, over loopback, each on a connection of
their own. A request's time counts from when it was due, so a server that falls behind cannot hide it.
"""

import asyncio
import gzip
import json
import os
import random
import re
import sys
import time
from pathlib import Path

from timing import report, seconds, served

import khata
from khata.web import assets, runtime, site
from khata.web.app import respond
from khata.web.messages import Request

LEARNERS, SECONDS, RATE = 200, 10, 500


def calls():
    made = []
    for seed in range(3):
        for calculation in khata.calculations():
            problem = {"calculation": calculation.name, "inputs": calculation.typed(calculation.sample(seed))}
            main = khata.solve(calculation.name, **problem["inputs"]).asked[-1]
            lines = [f"z{n} = {n + seed}.5 * 4 + {len(made)} = {(n + seed + 0.5) * 4 + len(made):g}" for n in range(10)]
            made += [
                ("solve", problem),
                ("mark", {**problem, "answers": {main: "0.123"}}),
                ("check", {"text": "\n".join(lines)}),
                ("question", {"calculation": calculation.name, "seed": seed}),
            ]
    return [(name, json.dumps(body).encode()) for name, body in made]


async def learner(n, port, bodies, rate, start, waits, statuses):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    draw, due = random.Random(n), start
    while (due := due + draw.expovariate(rate / LEARNERS)) < start + SECONDS and time.perf_counter() < start + 30:
        await asyncio.sleep(due - time.perf_counter())
        name, body = draw.choice(bodies)
        writer.write(
            b"POST /api/%b HTTP/1.1\r\nHost: here\r\nContent-Length: %d\r\n\r\n%b" % (name.encode(), len(body), body)
        )
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        waits.append(time.perf_counter() - due)
        statuses.append(int(head[9:12]))
    writer.close()


async def lesson(port, bodies, rate):
    waits, statuses, start = [], [], time.perf_counter() + 0.5
    await asyncio.gather(*(learner(n, port, bodies, rate, start, waits, statuses) for n in range(LEARNERS)))
    return sorted(waits), sum(status != 200 for status in statuses), time.perf_counter() - start


def records(server, name):
    """What Linux records of the server and each of its workers. Elsewhere, nothing."""
    if sys.platform != "linux":
        return []
    children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
    return [Path(f"/proc/{pid}/{name}").read_text() for pid in [server.pid, *children]]


def processor_seconds(server):
    ticks = [stat.rpartition(")")[2].split()[11:13] for stat in records(server, "stat")]
    return sum((int(user) + int(system)) / os.sysconf("SC_CLK_TCK") for user, system in ticks)


def main():
    bodies = calls()
    for kind in ("solve", "mark", "check", "question"):
        asked = [Request("POST", f"api/{name}", body=body) for name, body in bodies if name == kind]
        report(f"/api/{kind}, the mean with no HTTP", seconds(lambda it=asked: [*map(respond, it)], 3) / len(asked))

    with served() as (server, port):
        asyncio.run(lesson(port, bodies, 200))  # while the workers start
        before = processor_seconds(server)
        waits, errors, taken = asyncio.run(lesson(port, bodies, RATE))
        work = f"{LEARNERS} learners, {len(waits) / taken:.0f} a second, {errors} errors: p95"
        report(work, waits[int(0.95 * len(waits))], target=f"under 100 ms at {RATE} a second")
        if peaks := [int(re.search(r"VmHWM:\s*(\d+)", status)[1]) for status in records(server, "status")]:
            report("the server's processor time for a request", (processor_seconds(server) - before) / len(waits))
            print(f"the largest worker: {max(peaks) * 1024 / 1e6:.0f} MB; target: under 150 MB")

    chapters = [respond(Request("GET", f"{lang}/book/{n}/")).body for lang in ("en", "bn") for n in range(1, 11)]
    shared = sum(len(gzip.compress(content)) for content in assets.own_files().values())
    heaviest = max(len(gzip.compress(page)) for page in chapters) + shared
    print(f"the heaviest chapter, with styles and scripts, gzipped: {heaviest / 1000:.0f} KB; target: under 100 KB")
    if not runtime.lacking():
        report("the static site, in memory", seconds(site.built, 1))


main()
