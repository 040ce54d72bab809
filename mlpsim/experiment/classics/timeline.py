"""Lists the entries of the timeline. Each opens an exhibit or a preset."""

from typing import NamedTuple


class TimelineEntry(NamedTuple):
    year: int
    title: str
    authors: str
    exhibit: str = ""
    preset: str = ""


TIMELINE = (
    TimelineEntry(1943, "Threshold units", "McCulloch and Pitts", preset="wire-a-gate"),
    TimelineEntry(1949, "Hebb's rule", "Hebb", preset="hebb"),
    TimelineEntry(1958, "The perceptron rule", "Rosenblatt", preset="perceptron"),
    TimelineEntry(1958, "A random association layer", "Rosenblatt", preset="rosenblatt"),
    TimelineEntry(1960, "Adaline", "Widrow and Hoff", preset="adaline"),
    TimelineEntry(1969, "What one layer cannot learn", "Minsky and Papert", preset="perceptron-xor"),
    TimelineEntry(1972, "Linear associative memory", "Anderson, and Kohonen", exhibit="hopfield"),
    TimelineEntry(1975, "Noise canceller", "Widrow and others", exhibit="canceller"),
    TimelineEntry(1976, "Adaptive resonance", "Grossberg; ART 1 came in 1987", exhibit="resonance"),
    TimelineEntry(1982, "Hopfield network", "Hopfield", exhibit="hopfield"),
    TimelineEntry(1982, "Self-organizing map", "Kohonen", exhibit="kohonen"),
    TimelineEntry(1983, "Simulated annealing", "Kirkpatrick, Gelatt and Vecchi", preset="annealing"),
    TimelineEntry(1983, "Pole balancer", "Barto, Sutton and Anderson", exhibit="pole"),
    TimelineEntry(1984, "Vehicles", "Braitenberg", exhibit="vehicles"),
    TimelineEntry(1985, "Boltzmann machine", "Ackley, Hinton and Sejnowski", exhibit="boltzmann"),
    TimelineEntry(1986, "Backpropagation", "Rumelhart, Hinton and Williams", preset="xor"),
)
