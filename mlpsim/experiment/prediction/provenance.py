"""What a network remembers of the data that it learned from. None of it is an example or a name."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mlpsim.data.coding import is_versus
from mlpsim.data.problem import Problem
from mlpsim.data.readers.names import plain
from mlpsim.data.tables.table import as_text
from mlpsim.experiment.prediction.picture_summary import PictureSummary
from mlpsim.experiment.prediction.seen_examples import Fingerprints, SeenExamples, name_fingerprints


@dataclass(frozen=True, eq=False)
class Provenance:
    """What a network remembers of its data. By default that is nothing, as in a file from facetrain."""

    seen: SeenExamples = field(default_factory=lambda: SeenExamples.nothing(complete=False))
    pictures: PictureSummary | None = None
    # The fingerprints of the classes' names in the data. With `versus`, the network has fewer classes.
    label_values: Fingerprints = field(default_factory=lambda: np.empty(0, np.uint64))


@dataclass(frozen=True, eq=False)
class RunProvenance:
    """A run's provenance. It is computed only when needed, since views ask for the run's model often."""

    problem: Problem
    inherited: Provenance | None  # that of the model file which the first weights came from
    has_learned: bool

    @cached_property
    def seen(self) -> SeenExamples:
        earlier = self.inherited.seen if self.inherited else SeenExamples.nothing()
        return earlier.together_with(SeenExamples.in_problem(self.problem)) if self.has_learned else earlier

    @cached_property
    def pictures(self) -> PictureSummary | None:
        if self.inherited and not self.has_learned:
            return self.inherited.pictures
        dataset = self.problem.dataset
        if dataset.image_size is None:
            return None
        return PictureSummary.of(dataset.inputs[self.problem.split == 0], dataset.image_size)

    @cached_property
    def label_values(self) -> Fingerprints:
        coding = self.problem.coding
        if not is_versus(coding.classes):
            return np.empty(0, np.uint64)
        names = np.unique(as_text(self.problem.dataset.labels[coding.target])).tolist()
        own = name_fingerprints(plain(name.strip()) for name in names if name)
        return np.union1d(own, self.inherited.label_values if self.inherited else own)
