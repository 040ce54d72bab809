"""The 3-D views, alone in a 1920×1080 window during training: xvfb-run python -m benchmarks.relief"""

from benchmarks.onscreen import FrameCounter, spin, window_on
from benchmarks.window import ENDLESS, SECONDS, SETTLING_SECONDS
from mlpsim.experiment.setup.new_run import new_run

# Each view's option for 3-D, and the options that give it the whole tab.
VIEWS = {
    "output_3d": {"tab": "train", "views": "output"},
    "surface_3d": {"tab": "inside", "inside": "surface", "views": "surface", "descent_start": "1, 1"},
}


def main() -> None:
    with window_on(new_run({"source": "bump", **ENDLESS})) as window:
        window.resize(1920, 1080)
        frames, session = FrameCounter(window), window.session
        session.trainer.train()
        print("| View | Frames a second, flat | In 3-D | Ratio |\n|---|---|---|---|")
        for option, page in VIEWS.items():
            rates = []
            for is_3d in (False, True):
                session.show({**page, option: is_3d})
                spin(SETTLING_SECONDS)
                rates.append(frames.rate(SECONDS))
            print(f"| {page['views']} | {rates[0]:.0f} | {rates[1]:.0f} | {rates[1] / rates[0]:.2f} |")


if __name__ == "__main__":
    main()
