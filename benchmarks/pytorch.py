"""Large networks and modern rules beside PyTorch: python -m benchmarks.pytorch [speed | trajectories]

PyTorch is an optional peer: pip install torch==2.13.0, of which the CPU build is enough.
"""

import argparse
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from benchmarks import cmu
from mlpsim.data.dataset import Dataset
from mlpsim.experiment.run import Run
from mlpsim.experiment.setup.new_run import new_run, run_on
from mlpsim.learning import minimized_error, readable
from mlpsim.network.randomness import shuffled

try:
    import torch  # type: ignore[import-not-found, unused-ignore]
except ImportError:
    sys.exit("This benchmark needs PyTorch: pip install torch==2.13.0")

THREADS = 2
SHAPES = [((100,), 32), ((256, 128), 64), ((512, 512), 128)]  # hidden units and batch size
SHARED = {"activation": "relu", "output_activation": "softmax", "first_weights": "he", "scale": "none"}
SHARED |= {"shift": "0", "split": "100/0/0"}
PLAIN = {"rate": 0.05, "momentum": 0.9}
ADAM = {"rule": "adam", "rate": 0.001}
TRAJECTORIES: dict[str, dict[str, Any]] = {
    "momentum": PLAIN,
    "Nesterov": {**PLAIN, "momentum_form": "nesterov"},
    "Adam": ADAM,
    "RMSprop": {"rule": "rmsprop", "rate": 0.0003},
    "Adam with decay (AdamW)": {**ADAM, "decay": 0.0001},
    "Adam with dropout": {**ADAM, "dropout": 0.3},
    "step schedule": {**ADAM, "schedule": "step", "schedule_epochs": 1},
    "cosine with warm-up": {**ADAM, "schedule": "cosine", "schedule_epochs": 3, "warm_up": 2},
    "leaky ReLU": {**PLAIN, "activation": "leaky-relu"},
    "L1 and L2 penalties": {**PLAIN, "l1": 0.00001, "l2": 0.0001},
    "class weights": {**PLAIN, "class_weights": "balanced"},
}
TOLERANCE = 1e-4


class Peer:
    """This is a run's network and settings in PyTorch, written as its users would write them."""

    def __init__(self, run: Run) -> None:
        self.run, self.settings = run, run.experiment
        self.inputs = torch.from_numpy(run.problem.train.inputs)
        self.truth = torch.from_numpy(run.problem.train.truth.astype(np.int64))
        self.layers = [self._linear(weights) for weights in run.state.network.weights]
        kinds = {"relu": torch.nn.ReLU, "leaky-relu": torch.nn.LeakyReLU, "tanh": torch.nn.Tanh}
        self.activation = kinds[self.settings.activation[0]]()
        parts: list[Any] = []
        for layer in self.layers[:-1]:
            parts += [layer, self.activation]
            if self.settings.dropout:
                parts.append(torch.nn.Dropout(self.settings.dropout))
        self.model = torch.nn.Sequential(*parts, self.layers[-1])
        self.optimizer = self._optimizer()

    @staticmethod
    def _linear(weights: Any) -> Any:
        layer = torch.nn.Linear(weights.shape[1] - 1, len(weights))
        layer.load_state_dict({"weight": torch.tensor(weights[:, :-1]), "bias": torch.tensor(weights[:, -1])})
        return layer

    def _optimizer(self) -> Any:
        settings, parameters = self.settings, self.model.parameters()
        if settings.decay:  # which leaves the biases alone
            groups = [
                {
                    "params": [layer.weight for layer in self.layers],
                    "weight_decay": settings.decay / settings.rate,
                },
                {"params": [layer.bias for layer in self.layers], "weight_decay": 0},
            ]
            return torch.optim.AdamW(groups, settings.rate)
        if settings.rule == "adam":
            return torch.optim.Adam(parameters, settings.rate)
        if settings.rule == "rmsprop":
            return torch.optim.RMSprop(parameters, settings.rate)
        nesterov = settings.momentum_form == "nesterov"
        return torch.optim.SGD(parameters, settings.rate, settings.momentum, nesterov=nesterov)

    def train_and_score(self) -> float:
        """Train for one epoch in an order of PyTorch's own, and return the training accuracy."""
        self.model.train()
        for batch in torch.randperm(len(self.inputs)).split(self.settings.batch):
            self._step(torch.nn.functional.cross_entropy(self.model(self.inputs[batch]), self.truth[batch]))
        self.model.eval()
        with torch.no_grad():
            outputs = self.model(self.inputs)
            torch.nn.functional.cross_entropy(outputs, self.truth)
            return float((outputs.argmax(dim=1) == self.truth).float().mean())

    def _step(self, loss: Any) -> None:
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()

    def follow(self) -> Iterable[list[Any]]:
        """Train on mlpsim's batches, with its dropped units, and yield the weights after each epoch."""
        settings, count, schedules = self.settings, len(self.inputs), self._schedules()
        for epoch in range(settings.epochs):
            order = shuffled(count, settings.seed, epoch)
            for start in range(0, count, settings.batch):
                self._step(self._loss(order[start : start + settings.batch], epoch, start))
            if schedules:
                self._apply(schedules)
            yield [torch.column_stack([each.weight, each.bias]).detach().numpy() for each in self.layers]

    def _loss(self, batch: list[int], epoch: int, start: int) -> Any:
        settings, network = self.settings, self.run.state.network
        masks = [readable.dropout_mask(network, settings, epoch, start + row) for row in range(len(batch))]
        kept, values = torch.tensor(np.array(masks, np.float32)), self.inputs[batch]
        for layer, units in zip(self.layers[:-1], network.places, strict=False):
            values = self.activation(layer(values)) * kept[:, units]
        weights = minimized_error.class_weights(self.run.problem, settings)
        by_class = None if weights is None else torch.from_numpy(weights)
        outputs = self.layers[-1](values)
        loss = torch.nn.functional.cross_entropy(
            outputs, self.truth[batch], by_class, reduction="none"
        ).mean()
        for layer in self.layers:
            loss = loss + settings.l1 * layer.weight.abs().sum() + settings.l2 * layer.weight.square().sum()
        return loss

    def _schedules(self) -> list[Any]:
        """Return PyTorch's schedules, each on an optimizer of its own whose rate is the schedule's factor."""
        settings, kinds, schedules = self.settings, torch.optim.lr_scheduler, []

        def counter() -> Any:
            return torch.optim.SGD([torch.zeros(1)], 1.0)

        if settings.schedule == "step":
            schedules.append(kinds.StepLR(counter(), settings.schedule_epochs, settings.step_factor))
        if settings.schedule == "cosine":
            schedules.append(kinds.CosineAnnealingWarmRestarts(counter(), settings.schedule_epochs))
        if settings.warm_up:
            schedules.append(kinds.LinearLR(counter(), 1 / (settings.warm_up + 1), 1, settings.warm_up))
        self._apply(schedules, stepping=False)
        return schedules

    def _apply(self, schedules: list[Any], stepping: bool = True) -> None:
        rate = self.settings.rate
        for schedule in schedules:
            if stepping:
                schedule.optimizer.step()
                schedule.step()
            rate *= schedule.get_last_lr()[0]
        for group in self.optimizer.param_groups:
            group["lr"] = rate


def seconds_at_rest(work: Callable[[], object]) -> float:
    """Return the time that `work` takes, once the other library's threads have stopped spinning."""
    time.sleep(0.05)
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def compare_speed(first: Run, rounds: int) -> str:
    """Return PyTorch's time for an epoch over mlpsim's, with the range over the rounds."""
    runs, peer = [first.advanced(len(first.problem.train))], Peer(first)  # the first epoch is not timed
    accuracies = [peer.train_and_score()]
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(seconds_at_rest(lambda: runs.append(runs.pop().advanced(len(first.problem.train)))))
        theirs.append(seconds_at_rest(lambda: accuracies.append(peer.train_and_score())))
    ratios = np.divide(theirs, ours)
    return (
        f"{np.median(ratios):.2f}× ({ratios.min():.2f}× to {ratios.max():.2f}×), "
        f"{np.median(ours) * 1000:.0f} ms against {np.median(theirs) * 1000:.0f} ms, "
        f"at {runs[0].state.latest.scores.train_accuracy:.1%} against {accuracies[-1]:.1%}"
    )


def speed(digits: Dataset, rounds: int) -> None:
    for hidden, batch in SHAPES:
        for name, settings in (("momentum", PLAIN), ("Adam and dropout", {**ADAM, "dropout": 0.2})):
            run = run_on(digits, {**SHARED, **settings, "hidden": hidden, "batch": batch})
            shape = "-".join(map(str, run.state.network.sizes))
            print(f"{shape}, batches of {batch}, {name}: {compare_speed(run, rounds)}", flush=True)


def largest_difference(run: Run) -> float:
    """Return how far any weight is from PyTorch's at the end of any epoch."""
    largest = 0.0
    for theirs in Peer(run).follow():
        run = run.advanced(len(run.problem.train))
        pairs = zip(run.state.network.weights, theirs, strict=True)
        largest = max(largest, *(float(np.abs(mine - other).max()) for mine, other in pairs))
    return largest


def trajectories(digits: Dataset) -> bool:
    """Print each rule's distance from PyTorch over 50 updates, and return whether all are close enough.

    The units are tanh unless they are the subject. Rounding can put a ReLU on the other side of zero.
    """
    few, distances = digits.with_rows(np.arange(320)), []
    for name, settings in TRAJECTORIES.items():
        chosen = {**SHARED, "activation": "tanh", "batch": 32, "epochs": 5, **settings}
        small, large = (largest_difference(run_on(few, {**chosen, "hidden": n})) for n in ((20,), (100, 30)))
        print(f"{name}: {small:.1e} on 784-20-10, {large:.1e} on 784-100-30-10", flush=True)
        distances += [small, large]
    return max(distances) <= TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["speed", "trajectories"], help="both, if none is given")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    torch.set_num_threads(THREADS)
    digits = new_run({"source": cmu.FOLDER.parent / "mnist", **SHARED}).problem.dataset
    if arguments.part != "trajectories":
        speed(digits, arguments.rounds)
    if arguments.part != "speed" and not trajectories(digits):
        sys.exit(f"A rule is further than {TOLERANCE} from PyTorch.")


if __name__ == "__main__":
    main()
