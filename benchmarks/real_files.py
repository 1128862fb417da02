"""Time `evenmark score` on each real file, and sirt on the two that it can fit.

Each figure is the median of five runs; ours take five seeds. sirt needs Rscript on the PATH.
"""

import shutil
from pathlib import Path
from statistics import median

from benchmarks.process import cost_of, score, shared_ratings

RUNS = 5
FITTED_BY_SIRT = ("uto_rubric", "conquest_writing")


def main() -> None:
    rscript = shutil.which("Rscript")
    if not rscript:
        print("sirt is skipped: there is no Rscript.")
    print(f"{'file':18} dimensions  CPU s  (range)      wall s    MB  sirt CPU s")
    for path in sorted(shared_ratings().glob("*.csv")):
        costs, summaries = zip(*(score(path, "--seed", n + 1) for n in range(RUNS)), strict=True)
        cpu = [cost.cpu_seconds for cost in costs]
        dimensions = ",".join(sorted({str(each["dimensions"]) for each in summaries}))
        line = (
            f"{path.stem:18} {dimensions:>10} {median(cpu):6.2f} {min(cpu):5.1f}-{max(cpu):<5.1f}"
        )
        line += f" {median(cost.wall_seconds for cost in costs):8.1f} {costs[0].megabytes:5.0f}"
        if rscript and path.stem in FITTED_BY_SIRT:
            script = Path(__file__).with_name("sirt.R")
            line += f" {median(cost_of(rscript, script, path).cpu_seconds for _ in cpu):11.2f}"
        print(line, flush=True)


if __name__ == "__main__":
    main()
