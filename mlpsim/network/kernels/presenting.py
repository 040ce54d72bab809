"""Prepares an example's inputs for training, with any shift and noise."""

from numpy import uint64 as u64

from mlpsim.network.kernels.backprop import KernelSettings
from mlpsim.network.kernels.epochs import copy
from mlpsim.network.kernels.jit import Vector, inlined
from mlpsim.network.kernels.randomness import add_noise, copy_shifted, draw
from mlpsim.network.randomness import INPUT_NOISE, SHIFT


@inlined
def present(
    out: Vector, base: u64, x: Vector, settings: KernelSettings, pool: Vector, epoch: int, position: int
) -> None:
    """Write the inputs `x` into `out` from `base` on, as training sees them at this place in the run."""
    if settings.shift:
        bits = draw(settings.seed, SHIFT, epoch, position)
        copy_shifted(out, base, x, settings.picture, bits, settings.shift)
        x = out[base : base + u64(len(x))]
    if settings.noise:
        add_noise(out, base, x, pool, draw(settings.seed, INPUT_NOISE, epoch, position), settings.noise)
    elif not settings.shift:
        copy(out, base, x)
