"""Small image files made on the spot."""

import io
import itertools
import struct
import tarfile
import zipfile
import zlib

import numpy as np
from PIL import Image

from mlpsim.data import loading
from mlpsim.data.settings import DataSettings

PEOPLE = ("ann", "bob", "cy", "dee", "eve")
POSES = ("left", "right", "straight", "up")


def pgm(values, maximum=255):
    values = np.asarray(values)
    header = f"P5\n{values.shape[1]} {values.shape[0]}\n{maximum}\n".encode()
    return header + values.astype(">u2" if maximum > 255 else "u1").tobytes()


def encoded(image, kind="PNG", **options):
    stream = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(stream, kind, **options)
    return stream.getvalue()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def tarred(files, mode="w:gz"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return stream.getvalue()


def idx(values, shape=None):
    values = np.asarray(values, np.uint8)
    shape = shape or values.shape
    return struct.pack(f">4B{len(shape)}I", 0, 0, 8, len(shape), *shape) + values.tobytes()


def npz(**arrays):
    stream = io.BytesIO()
    np.savez(stream, **arrays)
    return stream.getvalue()


def saved(folder, name, content):
    return write_files(folder, {name: content}) / name


def speckles(name):
    return np.random.default_rng(zlib.crc32(name.encode())).integers(0, 60, (30, 32))


def write_files(folder, files):
    """`files` maps paths to contents, or is a list of paths that each get a picture of their own."""
    if not isinstance(files, dict):
        files = {name: pgm(speckles(name)) for name in files}
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def write_faces(folder):
    """40 pictures named as CMU's are, in which a bright band gives the pose away."""
    files = {}
    for person, pose, eyes in itertools.product(PEOPLE, POSES, ("open", "sunglasses")):
        name = f"{person}/{person}_{pose}_happy_{eyes}_4.pgm"
        values = speckles(name)
        values[:, 8 * POSES.index(pose) :][:, :8] += 90
        files[name] = pgm(values, 150)
    return write_files(folder, files)


def settings(source, **others):
    plain = {key: str(value) for key, value in {"source": source, **others}.items()}
    return DataSettings().updated(plain)


def load(source, **others):
    return loading.load(settings(source, **others))
