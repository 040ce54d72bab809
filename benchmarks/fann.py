"""Debian's FANN (libfann-dev, float build), set up to do the same work as per-example backprop."""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, c_float, c_int, c_uint, c_void_p
from functools import cache

import numpy as np

# From fann_data.h. The defaults are RPROP, a stepwise sigmoid and a tanh error.
TRAIN_INCREMENTAL = 0
SIGMOID = 3
ERRORFUNC_LINEAR = 0


class _TrainData(ctypes.Structure):
    """struct fann_train_data, from fann_train.h."""

    _fields_ = (
        ("errno_f", c_int),
        ("error_log", c_void_p),
        ("errstr", c_void_p),
        ("num_data", c_uint),
        ("num_input", c_uint),
        ("num_output", c_uint),
        ("input", POINTER(c_void_p)),
        ("output", POINTER(c_void_p)),
    )


@cache
def _library() -> ctypes.CDLL:
    library = ctypes.CDLL("libfloatfann.so.2")
    library.fann_create_standard_array.restype = c_void_p
    library.fann_create_train.restype = POINTER(_TrainData)
    library.fann_test_data.restype = c_float
    return library


class Fann:
    """A layered logistic network and its training examples. Raises OSError if FANN is not installed."""

    def __init__(
        self, sizes: Sequence[int], inputs: np.ndarray, targets: np.ndarray, rate: float, momentum: float
    ) -> None:
        count = len(inputs)
        if inputs.shape != (count, sizes[0]) or targets.shape != (count, sizes[-1]):
            raise ValueError(f"Inputs {inputs.shape} and targets {targets.shape} do not fit layers {sizes}.")
        fann = _library()
        net = c_void_p(fann.fann_create_standard_array(len(sizes), (c_uint * len(sizes))(*sizes)))
        fann.fann_set_training_algorithm(net, TRAIN_INCREMENTAL)
        fann.fann_set_train_error_function(net, ERRORFUNC_LINEAR)
        fann.fann_set_learning_rate(net, c_float(rate))
        fann.fann_set_learning_momentum(net, c_float(momentum))
        fann.fann_set_activation_function_hidden(net, SIGMOID)
        fann.fann_set_activation_function_output(net, SIGMOID)
        # FANN's sigmoid is 1 / (1 + exp(-2 * steepness * x)).
        fann.fann_set_activation_steepness_hidden(net, c_float(0.5))
        fann.fann_set_activation_steepness_output(net, c_float(0.5))
        # FANN draws from C's rand(), and seeded it unpredictably while making the network.
        fann.srand(1)
        fann.fann_randomize_weights(net, c_float(-0.1), c_float(0.1))

        data = fann.fann_create_train(count, sizes[0], sizes[-1])
        for rows, array in ((data.contents.input, inputs), (data.contents.output, targets)):
            for index, row in enumerate(np.ascontiguousarray(array, dtype=np.float32)):
                ctypes.memmove(rows[index], row.ctypes.data, row.nbytes)
        self._net = net
        self._data = data

    def train(self, epochs: int) -> None:
        """Run all the epochs in one C call: no reports, and a desired error that cannot be reached."""
        _library().fann_train_on_data(self._net, self._data, epochs, 0, c_float(-1))

    def error(self) -> float:
        """The squared error of the present weights, as a mean over examples and outputs."""
        return float(_library().fann_test_data(self._net, self._data))

    def close(self) -> None:
        if self._net:
            _library().fann_destroy_train(self._data)
            _library().fann_destroy(self._net)
            self._net = c_void_p()
