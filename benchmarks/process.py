"""Run a command, and measure the whole process."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

SHARED_RATINGS = Path(__file__).resolve().parents[2] / "shared" / "ratings"


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    megabytes: float


def shared_ratings() -> Path:
    if not SHARED_RATINGS.is_dir():
        print("Skipped: the real ratings in ../shared are absent.")
        sys.exit()
    return SHARED_RATINGS


def cost_of(*command: object) -> Cost:
    # BLAS's idle threads spin, which would count against whoever has them.
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        child = subprocess.Popen(list(map(str, command)), env=environment, stdout=log, stderr=log)
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            log.seek(0)
            sys.exit(f"{command[0]} failed:\n{log.read()[-1000:]}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes)


def score(ratings: Path, *options: object) -> tuple[Cost, dict[str, Any]]:
    """The cost of `evenmark score`, which must converge, and its summary."""
    command = Path(sys.executable).with_name("evenmark")
    with tempfile.TemporaryDirectory() as out:
        cost = cost_of(command, "score", ratings, "--out", out, *options)
        return cost, json.loads(Path(out, "summary.json").read_text())
