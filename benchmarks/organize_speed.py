"""Time `evenmark organize` on ja_jmmlu against a plain janome and gensim script."""

import sys

from benchmarks.banks import bank_file, organize_cost
from benchmarks.process import cost_of

SUBJECTS, PASSES = 53, 1  # One pass is gensim's default, and the quickest such script.


def main() -> None:
    bank = bank_file("ja_jmmlu")
    plain = cost_of(sys.executable, "-m", "benchmarks.plain_lda", bank, SUBJECTS, PASSES)
    own = organize_cost(bank)
    for name, cost in (("plain script", plain), ("evenmark organize", own)):
        print(f"{name}: {cost.cpu_seconds:.1f} CPU s, {cost.wall_seconds:.1f} s")
    cpu, wall = own.cpu_seconds / plain.cpu_seconds, own.wall_seconds / plain.wall_seconds
    print(f"ratio: {cpu:.2f} of the CPU time, {wall:.2f} of the time on the clock")


if __name__ == "__main__":
    main()
