"""Time `evenmark score` on a million simulated marks, and on a tenth as many."""

import multiprocessing
import tempfile
from pathlib import Path

from benchmarks.process import score
from tests.scoring.engine.simulate import exam


def write_exam(path: Path, examinees: int, raters: int) -> None:
    """Two raters mark each script on five criteria of five levels."""
    _, ratings = exam(1, examinees, raters, each=2, criteria=5)
    marks = zip(ratings.examinee, ratings.rater, ratings.criterion, ratings.score, strict=True)
    rows = (f"e{i},r{r},c{j},{level:g}\n" for i, r, j, level in marks)
    path.write_text("examinee,rater,criterion,score\n" + "".join(rows))


def main() -> None:
    seconds = []
    for examinees in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "marks.csv")
            # Apart, because a child's peak memory starts from that of its parent.
            with multiprocessing.Pool(1) as pool:
                pool.apply(write_exam, (path, examinees, examinees // 100))
            cost, summary = score(path)
        seconds.append(cost.cpu_seconds)
        print(
            f"{10 * examinees:9,} marks: {cost.cpu_seconds:.1f} CPU s, {cost.wall_seconds:.1f} s, "
            f"{cost.megabytes:.0f} MB, {summary['draws']} draws, {summary['dimensions']} dimensions"
        )
    print(f"ratio of CPU time: {seconds[1] / seconds[0]:.1f}")


if __name__ == "__main__":
    main()
