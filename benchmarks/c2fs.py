"""C2FS and its baselines on splice and needles: python -m benchmarks.c2fs [splice] [needles] [faces]

Name baselines too, such as `splice c2fs`, to run only those. Times are CPU seconds.
"""

import sys
import time
from statistics import fmean, stdev

from benchmarks import cmu
from mlpsim.experiment.c2fs.baselines import BASELINES, outcome_of, trained
from mlpsim.experiment.c2fs.rounds import rounds_done
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.experiment.setup.presets import COURSE_NETWORK

SPLITS = range(10)  # data seeds; the settings were chosen on others, by the stopping set
SPLICE = {"source": cmu.FOLDER.parent / "tables" / "splice.data", "target": 1, "ignore": 2}


def print_table(title: str, data: dict[str, object], names: list[str]) -> None:
    runs = [new_run({**data, "method": "c2fs", "data_seed": seed, "seed": seed + 1}) for seed in SPLITS]
    print(f"{title}: test scores, as the mean ± standard deviation over {len(runs)} splits\n")
    print("| Method | Accuracy | RMSE | Inputs | All relevant found | Work, billions | Seconds a run |")
    print("|---|---|---|---|---|---|---|")
    for name in names:
        began = time.process_time()
        results = [trained(name, run) for run in runs]
        seconds = (time.process_time() - began) / len(runs)
        scores, outcomes = [run.score("test") for run, _ in results], [outcome_of(*each) for each in results]
        found = f"{sum(each.relevant == 4 for each in outcomes)} of {len(runs)}"
        cells = [
            BASELINES[name].title,
            _spread([score.accuracy for score in scores], 4),
            _spread([score.rmse for score in scores], 4),
            _spread([len(each.inputs) for each in outcomes], 1),
            "" if outcomes[0].relevant is None else found,
            f"{fmean(each.work for each in outcomes) / 1e9:.3g}",
            f"{seconds:.2f}",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
    print()


def print_faces() -> None:
    for target in ("eyes", "pose"):
        faces = {"source": cmu.FOLDER / "faces_4.tar.gz", "target": target}
        run = new_run({**COURSE_NETWORK, **faces, "method": "c2fs"})
        began = time.process_time()
        run = run.finished()
        seconds = (time.process_time() - began) / rounds_done(run)
        print(
            f"CMU faces, {target}: test accuracy {run.score('test').accuracy:.1%} from {len(run.features)} "
            f"of {run.state.network.inputs} pixels, at {seconds:.2f} s a round."
        )


def _spread(values: list[float], decimals: int) -> str:
    return f"{fmean(values):.{decimals}f} ± {stdev(values):.{decimals}f}"


def main(words: list[str]) -> None:
    known = ("needles", "splice", "faces")
    if {*words} - {*known, *BASELINES}:
        sys.exit(f"Choose among: {' '.join((*known, *BASELINES))}")
    wanted = [word for word in known if word in words] or known
    names = [name for name in BASELINES if name in words] or list(BASELINES)
    if "needles" in wanted:
        print_table("Needles", {"source": "needles"}, names)
    if {*wanted} - {"needles"} and not cmu.FOLDER.is_dir():
        sys.exit(cmu.MISSING)
    if "splice" in wanted:
        print_table("Splice", SPLICE, names)
    if "faces" in wanted:
        print_faces()


if __name__ == "__main__":
    main(sys.argv[1:])
