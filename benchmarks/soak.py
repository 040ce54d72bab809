"""Memory and frame rate over a long run with the window open: xvfb-run python -m benchmarks.soak"""

import argparse
import resource
import time

from benchmarks.onscreen import FrameCounter, faces, window_on


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=int, default=20)
    minutes = parser.parse_args().minutes
    with window_on(faces(epochs=10**8, noise=0.05)) as window:
        frames = FrameCounter(window)
        window.session.trainer.train()
        print("Minute, epochs, peak memory in MB, frames a second, processor milliseconds a frame")
        for minute in range(1, minutes + 1):
            began, before = time.thread_time(), frames.count
            rate = frames.rate(60)
            cost = 1000 * (time.thread_time() - began) / (frames.count - before)
            memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # Linux counts in KB
            print(
                f"{minute}, {window.session.frame.run.state.epoch}, {memory:.0f}, {rate:.0f}, {cost:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
