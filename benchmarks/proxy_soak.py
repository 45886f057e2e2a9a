"""Many clients at once, with a fault if you choose one (Linux): python -m benchmarks.proxy_soak"""

import asyncio
import os
import re
import signal
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import median, quantiles

import aiohttp

from benchmarks.proxy_setup import arguments, running

WORKERS = 2
PAUSE_SECONDS = 0.05
"""Between a client's plain searches. Clients that ask for topics never pause, so the workers are saturated."""


class Soak:
    def __init__(self, setup, session, seconds):
        self.setup, self.session, self.seconds = setup, session, seconds
        self.end = time.monotonic() + seconds
        self.times, self.outcomes = defaultdict(list), Counter()
        self.outage = None

    async def client(self, kind, url, body):
        while (started := time.monotonic()) < self.end:
            in_outage = self.outage
            outcome = await self.search(url, body)
            if outcome == "ok":
                self.times[kind].append(1000 * (time.monotonic() - started))
            elif in_outage or self.outage:
                outcome += " (engine down)"
            self.outcomes[kind, outcome] += 1
            if "ext" not in body or outcome != "ok":
                await asyncio.sleep(PAUSE_SECONDS)

    async def search(self, url, body):
        try:
            async with self.session.post(url + self.setup.path, json=body) as response:
                reply = await response.json()
        except (aiohttp.ClientError, TimeoutError):
            return "LOST"
        if response.status != 200 or len(reply["hits"]["hits"]) != 10:
            return f"FAILED {response.status}"
        if "ext" in body and not reply["ext"]["topiclabel"]["clusters"]:
            return "hits only: " + re.sub(r"\d+", "N", " ".join(reply["ext"]["topiclabel"]["warnings"]))
        return "ok"

    async def fault(self, name):
        await asyncio.sleep(self.seconds / 3)
        if name == "worker":
            os.kill(self.setup.proxy.worker_pids()[0], signal.SIGKILL)
        elif name == "engine":
            self.outage = True
            await asyncio.to_thread(self.setup.engine.stop)
            await asyncio.to_thread(self.setup.engine.start)
            while await self.search(self.setup.url, self.setup.plain) != "ok":
                await asyncio.sleep(PAUSE_SECONDS)
            self.outage, before = False, len(self.times["topics"])
            await asyncio.sleep(self.end - time.monotonic())
            print(f"Searches with topics once the engine was back: {len(self.times['topics']) - before}")

    async def watch_memory(self):
        for _ in range(6):
            await asyncio.sleep(self.seconds / 6)
            pids = [self.setup.proxy.process.pid, *self.setup.proxy.worker_pids()]
            print("MB of the proxy and its workers:", *filter(None, map(megabytes, pids)))


def megabytes(pid):
    status = Path(f"/proc/{pid}/status")
    found = status.exists() and re.search(r"VmRSS:\s*(\d+)", status.read_text())
    return found and int(found[1]) // 1024


async def soak(setup, given):
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=30)) as session:
        run, half = Soak(setup, session, given.seconds), given.clients // 2
        await asyncio.gather(
            *(run.client("topics", setup.proxy.url, setup.asking) for _ in range(half)),
            *(run.client("plain", setup.proxy.url, setup.plain) for _ in range(given.clients - half)),
            run.client("engine alone", setup.url, setup.plain),
            run.fault(given.fault),
            run.watch_memory(),
        )
    for (kind, outcome), count in sorted(run.outcomes.items()):
        print(f"{kind:13}{count:7} {outcome}")
    for kind, values in sorted(run.times.items()):
        print(f"{kind:13} median {median(values):6.1f} ms, p99 {quantiles(values, n=100)[-1]:6.1f} ms")
    return any(kind != "engine alone" and re.fullmatch(r"LOST.*|FAILED \d+", outcome) for kind, outcome in run.outcomes)


def main():
    parser = arguments(__doc__)
    parser.add_argument("--clients", type=int, default=32, help="half of them ask for topics")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--fault", choices=["worker", "engine"], help="kill a worker, or restart the engine")
    given = parser.parse_args()
    if given.fault == "engine" and "://" in given.engine:
        parser.error("only an engine that the benchmark starts can be restarted")
    with running(given, WORKERS) as setup:
        failed = asyncio.run(soak(setup, given))
    sys.exit(failed)


if __name__ == "__main__":
    main()
