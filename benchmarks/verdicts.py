"""How often Compare's verdict is false, and how often it finds a clear difference.

python -m benchmarks.verdicts [--tables N] [--only TASK]

Each table is drawn afresh, and small networks are really trained on it. The target depends on a column
called `context` and on a hidden signal, of which the table has several noisy copies. Each row of the study
sees one copy. Where the copies are equally noisy the rows are equally good, and any verdict is false.
"""

import argparse
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import stats

from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.studies.job import Job
from mlpsim.experiment.studies.statistics import CONFIDENCE, compare
from mlpsim.experiment.studies.study import Plan, Study
from mlpsim.learning.threads import one_thread

EXAMPLES = 300
USUAL_NOISE, HIGH_NOISE = 0.5, 3.0
_CLASSIFIER = {"hidden": 3, "epochs": 20, "rate": 0.3, "output_activation": "sigmoid", "error": "squared"}
TASKS = {
    "classes": _CLASSIFIER,
    "regression": {"hidden": 3, "epochs": 20, "rate": 0.01},
    # These runs stop early, so the first weights have a large say in their scores.
    "undertrained": _CLASSIFIER | {"epochs": 10, "rate": 0.03, "first_weights": "uniform"},
    # These learn their examples' noise, so the draw of the training examples has a large say.
    "overtrained": _CLASSIFIER
    | {"hidden": 12, "epochs": 150, "train_share": 20, "activation": "tanh", "keep": "last"},
}


class Design(NamedTuple):
    rows: int
    seeds: int
    folds: int = 0

    def __str__(self) -> str:
        if not self.folds:
            return f"{self.rows} rows, {self.seeds} seeds"
        if self.seeds == 1:
            return f"{self.rows} rows, {self.folds} folds"
        return f"{self.rows} rows, {self.folds} folds, {self.seeds} seeds"


_TWO_ROWS = [Design(2, 5), Design(2, 1, 10)]
DESIGNS = {
    "classes": [*_TWO_ROWS, Design(2, 3, 5), Design(6, 5), Design(6, 1, 5), Design(6, 1, 10)],
    "regression": [*_TWO_ROWS, Design(6, 5)],
    "undertrained": _TWO_ROWS,
    "overtrained": _TWO_ROWS,
}


def write_table(path: Path, task: str, noises: list[float], table_seed: int) -> list[str]:
    """Write a table with a copy of the signal for each of `noises`, and return the copies' names."""
    random = np.random.default_rng(table_seed)
    signal, context = random.normal(size=(2, EXAMPLES))
    copies = {f"copy{n}": signal + noise * random.normal(size=EXAMPLES) for n, noise in enumerate(noises)}
    target = signal + context / 2
    if task != "regression":
        target = np.where(target > 0, "yes", "no")
    # The first copy comes before the context and the others after it, so they meet other first weights.
    columns = {"copy0": copies["copy0"], "context": context, **copies, "target": target}
    lines = [",".join(map(str, cells)) for cells in zip(*columns.values(), strict=True)]
    path.write_text("\n".join([",".join(columns), *lines]), encoding="utf-8")
    return list(copies)


def trained_study(task: str, design: Design, table_seed: int, first_noise: float = USUAL_NOISE) -> Study:
    """Return a finished study on a new table. Its first row sees a copy with `first_noise`."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        copies = write_table(path, task, [first_noise] + [USUAL_NOISE] * (design.rows - 1), table_seed)
        run = new_run({"source": path, "target": "target", "seed": 100 * table_seed, **TASKS[task]})
    ignored = [",".join(name for name in copies if name != seen) for seen in copies]
    job = Job(Study(Plan.of(run.experiment, {"ignore": ignored}, design.folds, design.seeds)), run)
    with one_thread(), ThreadPoolExecutor(1) as executor:
        job.start(executor)
        return job.finish()


def beaten_rows(study: Study, measure: str) -> Iterator[int]:
    """Yield the rows that the best row is said to beat by more than noise."""
    best = study.best_row(measure)
    for row in range(len(study.plan.rows)):
        if best is not None and row != best:
            p_value = compare(study, row, best, measure).p_value
            if p_value is not None and p_value < 1 - CONFIDENCE:
                yield row


def plain_test_finds_a_gap(study: Study, measure: str) -> bool:
    """Return whether an uncorrected paired t-test over the runs tells any row from the best."""
    scores = np.array([list(study.values(row, measure).values()) for row in range(len(study.plan.rows))])
    gaps = scores - scores[study.best_row(measure)]
    return any(np.ptp(row) > 1e-9 and stats.ttest_1samp(row, 0).pvalue < 1 - CONFIDENCE for row in gaps)


def print_rates(task: str, design: Design, tables: int) -> None:
    equal = [trained_study(task, design, seed) for seed in range(tables)]
    unequal = [trained_study(task, design, seed, HIGH_NOISE) for seed in range(tables // 4)]
    for measure in ("error",) if task == "regression" else ("error", "accuracy"):
        false = np.mean([bool(list(beaten_rows(study, measure))) for study in equal])
        found = np.mean([0 in beaten_rows(study, measure) for study in unequal])
        gap = np.mean([abs(compare(study, 0, 1, measure).difference) for study in unequal])
        plain = np.mean([plain_test_finds_a_gap(study, measure) for study in equal])
        print(
            f"| {task}, {measure} | {design} | {false:.0%} | {plain:.0%} | {gap:.2g} | {found:.0%} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100)
    parser.add_argument("--only", choices=TASKS)
    asked = parser.parse_args()
    print("| Task and measure | Study | False verdicts | With a plain t-test | Clear gap | Found |")
    print("|---" * 6 + "|")
    for task in [asked.only] if asked.only else TASKS:
        for design in DESIGNS[task]:
            print_rates(task, design, asked.tables)
