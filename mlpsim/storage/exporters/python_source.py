"""Writes a model as a readable Python module that needs only NumPy.

A user's text enters it only through `repr`, and never goes into a comment or a docstring.
"""

import inspect
import math
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np
from numpy.typing import ArrayLike

from mlpsim.data.faces import detector
from mlpsim.data.readers.images.cropping import detail_for
from mlpsim.experiment.prediction.model import Model
from mlpsim.network.activations import LEAK
from mlpsim.network.network import Network

_WIDTH = 100
_FUNCTIONS = {
    "sigmoid": "return 1 / (1 + np.exp(-np.clip(net, -40, 40)))",
    "tanh": "return np.tanh(net)",
    "linear": "return net",
    "relu": "return np.maximum(net, 0)",
    "leaky-relu": f"return np.maximum(net, {LEAK} * net)",
    "gaussian": "return np.exp(-net * net / 2)",
    "threshold": "return np.heaviside(net, 1)",
    "softmax": "raised = np.exp(net - net.max(axis=1, keepdims=True))\n"
    "    return raised / raised.sum(axis=1, keepdims=True)",
    "winner": "return np.eye(net.shape[1])[net.argmax(axis=1)]  # a member's vote",
}
_OPENING = '''"""A {shape} network, exported by mlpsim. {needs}

`x` has a row for each example and a column for each of INPUT_NAMES, before any scaling:
pixels from 0 to 1 row by row (in color, each as red, green and blue),
or a table's columns in order with categories one-hot.
The names and the weights follow the functions.
"""

import numpy as np


def predict(x):
    """The outputs: a row for each example, a column for each of OUTPUT_NAMES."""
    values = np.atleast_2d(np.asarray(x, np.{precision}))
    if values.ndim != 2 or values.shape[1] != len(INPUT_NAMES):
        raise ValueError(f"x needs rows of {{len(INPUT_NAMES)}} inputs, but has the shape {{values.shape}}")
{scaling}    values = values.astype(np.float64)
    for activation, first_source, weights, biases in LAYERS:
        sources = values[:, first_source : first_source + weights.shape[1]]
        outputs = activation(sources @ weights.T + biases)
        values = np.hstack([values, outputs])  # a later layer may read any of these
    return {outputs}
'''
_NEEDS_FOR_FACES = """It needs NumPy, Pillow and scikit-image.

It learned from photos that were cropped to the face. For a new one, call `classify(read_photo(path))`."""
_CLASSIFY = '''
def classify(x):
    """The name of each example's class."""
    return [CLASSES[{choice}] for outputs in predict(x)]
'''
_READ_PHOTO = '''

def read_photo(path):
    """A row of `x` for a photo, cropped to its face as the training photos were.

    This needs Pillow and scikit-image. HEIC also needs pi-heif or pillow-heif.
    """
    import importlib.util
    import warnings

    decoders = [name for name in ("pi_heif", "pillow_heif") if importlib.util.find_spec(name)]
    if decoders:
        importlib.import_module(decoders[0]).register_heif_opener()
    elif str(path).lower().endswith((".heic", ".heif")):
        raise ImportError(f"To read {{path}}, install a decoder for HEIC: pip install pillow-heif")
    with Image.open(path) as photo:
        photo.draft("RGB", ({detail}, {detail}))
        upright = ImageOps.exif_transpose(photo)
    if upright.mode.startswith("I"):  # 16 bits a pixel
        upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
    upright = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA"))
    reduced = upright.convert("RGB").reduce(max(min(upright.size) // {detail}, 1))
    pixels = np.asarray(reduced, np.float32) / 255
    faces = find_faces(pixels)
    if len(faces) != 1:
        used = "the most prominent one" if faces else "the middle of the picture"
        warnings.warn(f"{{len(faces)}} faces were found in {{path}}, so {{used}} is used.", stacklevel=2)
    return {crop}.ravel()
'''
_NUMBERS = '''
def numbers(shape, text, precision=np.float32):
    """Python parses a long text much faster than a long list."""
    return np.array(text.split(), precision).reshape(shape)
'''


def write_python(model: Model, stream: BinaryIO) -> None:
    stream.write("\n".join([*_functions(model), "", *_names(model), *_values(model), ""]).encode("utf-8"))


def _shape(network: Network) -> str:
    """Return the layers' sizes, or only the two ends for a cascade or committee, which is no chain."""
    sizes = network.sizes
    return "-".join(map(str, sizes)) if network.is_layered else f"{sizes[0]}-input, {sizes[-1]}-output"


def _functions(model: Model) -> Iterator[str]:
    scaling, coding = model.scaling, model.coding
    steps = {
        "np.where(np.isnan(values), INPUT_FILL, values)  # NaN means missing": scaling.fill is not None,
        "(values - INPUT_MEAN) / INPUT_SPREAD": not scaling.is_identity,
        "values @ INPUT_AXES  # a column for each principal component": scaling.axes is not None,
    }
    yield _OPENING.format(
        shape=_shape(model.network),
        needs=_NEEDS_FOR_FACES if _crops_faces(model) else "It needs only NumPy.",
        precision=scaling.mean.dtype.name,
        scaling="".join(f"    values = {step}\n" for step, needed in steps.items() if needed),
        outputs="outputs" if coding.classes else "OUTPUT_MEAN + OUTPUT_SPREAD * outputs",
    )
    if coding.classes:
        shared = len(coding.output_names) == 1
        yield _CLASSIFY.format(choice=f"int(outputs[0] > {coding.cut!r})" if shared else "outputs.argmax()")
    for name in dict.fromkeys(layer.activation for layer in model.network.layers):
        yield f"\ndef {_function_name(name)}(net):\n    {_FUNCTIONS[name]}\n"
    yield _NUMBERS
    if model.image_size and _crops_faces(model):
        yield from _face_cropping(model.image_size, len(model.input_names))


def _crops_faces(model: Model) -> bool:
    return model.reading.get("fit") == "face"


def _face_cropping(size: tuple[int, int], inputs: int) -> Iterator[str]:
    """Yield the source of `read_photo`, and of the face finder that it calls."""
    crop = "cut_out(pixels, faces[0] if faces else MIDDLE, IMAGE_SIZE)"
    if inputs == math.prod(size):
        crop = f"({crop} @ [0.299, 0.587, 0.114])"
    yield _READ_PHOTO.format(detail=detail_for(size), crop=crop)[1:]
    yield "\n" + inspect.getsource(detector)


def _names(model: Model) -> Iterator[str]:
    coding = model.coding
    yield f"TARGET = {str(coding.target)!r}"
    if model.image_size:
        yield "IMAGE_SIZE = ({:d}, {:d})  # width, height".format(*model.image_size)
    lists = {"CLASSES": coding.classes, "OUTPUT_NAMES": coding.output_names, "INPUT_NAMES": model.input_names}
    for constant, names in lists.items():
        if names:
            yield from (f"{constant} = [", *_lines(f"{str(name)!r}," for name in names), "]")


def _values(model: Model) -> Iterator[str]:
    scaling, coding = model.scaling, model.coding
    yield ""
    if scaling.fill is not None:
        yield _array("INPUT_FILL", scaling.fill)
    if not scaling.is_identity:
        yield from (_array("INPUT_MEAN", scaling.mean), _array("INPUT_SPREAD", scaling.spread))
    if scaling.axes is not None:
        yield _array("INPUT_AXES", scaling.axes)
    if not coding.classes:
        yield f"OUTPUT_MEAN = np.array({[float(mean) for mean in coding.mean]})"
        yield f"OUTPUT_SPREAD = np.array({[float(spread) for spread in coding.spread]})\n"
    yield "# Each layer has a row of weights for each unit, and a column for each value that it reads."
    layers = list(enumerate(model.network.layers, start=1))
    for number, layer in layers:
        yield _array(f"WEIGHTS_{number}", layer.weights[:, :-1])
        yield _array(f"BIASES_{number}", layer.weights[:, -1])
    yield "# The number is where a layer starts to read, among the scaled inputs followed by all units."
    yield "LAYERS = ["
    for number, layer in layers:
        function = _function_name(layer.activation)
        yield f"    ({function}, {layer.first_source:d}, WEIGHTS_{number}, BIASES_{number}),"
    yield "]"


def _array(name: str, values: ArrayLike) -> str:
    array = np.asarray(values)
    end = '""", np.float64)\n' if array.dtype == np.float64 else '""")\n'
    lines = [line for row in np.atleast_2d(array) for line in _lines(map(str, row))]
    return "\n".join([f'{name} = numbers({array.shape}, """', *lines, end])


def _lines(words: Iterable[str]) -> Iterator[str]:
    """Yield the words in indented lines. Unlike textwrap, this never breaks inside a quoted name."""
    line = ""
    for word in words:
        if line and len(line) + len(word) >= _WIDTH:
            yield line
            line = ""
        line += f" {word}" if line else f"    {word}"
    if line:
        yield line


def _function_name(activation: str) -> str:
    return activation.replace("-", "_")
