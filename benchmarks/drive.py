"""Trains the alvinn preset with and without the extra views, and lets each drive 5 km of ten unseen roads."""

import numpy as np

from mlpsim.data.generators.roads.car import autopilot
from mlpsim.experiment.driving.trip import Trip, network_driver
from mlpsim.experiment.setup.new_run import new_run
from mlpsim.learning.threads import one_thread

SEEDS, KM = range(1, 11), 5


def first_departure(seed: int) -> float:
    trip = Trip(seed)
    while not trip.departures:
        trip.steer(0)
    return 1000 * trip.tally.km


def main() -> None:
    models = {extra: new_run({"extra_views": extra}, "alvinn").finished().model() for extra in (True, False)}
    drivers = {
        "Autopilot": lambda trip: autopilot(trip.road, trip.car),
        "Network": network_driver(models[True]),
        "Network, most active unit": network_driver(models[True], center_of_mass=False),
        "Network without extra views": network_driver(models[False]),
    }
    for name, driver in drivers.items():
        tallies = [Trip(seed).go(KM, driver) for seed in SEEDS]
        offset = np.mean([tally.mean_offset_m for tally in tallies])
        print(f"{name:28} departures {[tally.departures for tally in tallies]}, mean offset {offset:.2f} m")
    print(f"Steering straight departs within {max(map(first_departure, SEEDS)):.0f} m.")
    bends = np.abs(np.concatenate([Trip(seed).road.stretch(0, 1000 * KM).curvature for seed in SEEDS]))
    print(
        f"Bends take {np.mean(bends > 1 / 400):.0%} of the distance, down to {1 / bends.max():.0f} m radius."
    )


if __name__ == "__main__":
    with one_thread():
        main()
