"""The preset face-pose-best on the CMU faces, known people and strangers: python -m benchmarks.best_pose"""

import sys
from statistics import median

import mlpsim
from benchmarks import cmu
from mlpsim.experiment.setup.new_run import changed_run, new_run

PRESET = "face-pose-best"
SEEDS = range(1, 11)
FOLDS = 5


def print_course_lists() -> None:
    run = new_run(cmu.course_lists("all"), PRESET)
    runs = [changed_run(run, {"seed": seed}).finished() for seed in SEEDS]
    for split in ("validation", "test"):
        scores = [each.score(split) for each in runs]
        found = [score.accuracy for score in scores if score and score.accuracy is not None]
        print(
            f"{split}, {len(run.problem.parts[split])} images, seeds {SEEDS[0]} to {SEEDS[-1]}: "
            f"median {median(found):.1%}, {min(found):.1%} to {max(found):.1%}"
        )
    print(f"A run trains in {median(each.seconds for each in runs):.1f} s.", flush=True)


def print_strangers() -> None:
    images = cmu.FOLDER / "faces_4.tar.gz"
    for preset in (PRESET, "face-pose"):
        study = mlpsim.study(images, preset=preset, split="100/0/0", group_by="person", folds=FOLDS)
        found = study.summary()["rows"][0]["validation"]
        print(
            f"{preset} on strangers, {FOLDS} folds by person: "
            f"mean {found['accuracy_mean']:.1%}, standard deviation {found['accuracy_sd']:.1%}"
        )


if __name__ == "__main__":
    if not cmu.FOLDER.is_dir():
        sys.exit(cmu.MISSING)
    print_course_lists()
    print_strangers()
