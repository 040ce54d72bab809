"""Turns what a network remembers of its data into plain JSON values, and back. Projects use it too."""

from dataclasses import fields
from typing import Annotated

import numpy as np
from pydantic import Field, StrictBool, TypeAdapter

from mlpsim.experiment.prediction.picture_summary import MEASURES, PictureSummary, grid_shape
from mlpsim.experiment.prediction.provenance import Provenance, RunProvenance
from mlpsim.experiment.prediction.rounded_examples import MOST_DECIMALS, RoundedExamples
from mlpsim.experiment.prediction.seen_examples import Fingerprints, SeenExamples
from mlpsim.storage import Document

_DECIMALS = 5
_LARGEST = 1e30


def provenance_document(provenance: Provenance | RunProvenance | None) -> Document | None:
    if provenance is None:
        return None
    seen, pictures = provenance.seen, provenance.pictures
    summary = pictures and {key: each.round(_DECIMALS).tolist() for key, each in vars(pictures).items()}
    return {
        "complete": seen.complete,
        "trained": _as_hex(seen.trained),
        "validated": _as_hex(seen.validated),
        "rounded": [
            {**vars(each), "trained": _as_hex(each.trained), "validated": _as_hex(each.validated)}
            for each in seen.rounded
        ],
        "label_values": _as_hex(provenance.label_values),
        "pictures": summary,
    }


def provenance_from(
    document: Document | None, image_size: tuple[int, int] | None = None
) -> Provenance | None:
    """Return the stored provenance, with its summary of pictures only if `image_size` is given.

    Raise ValueError, LookupError or TypeError if it is damaged.
    """
    if document is None:
        return None
    seen = SeenExamples(
        _from_hex(document["trained"]),
        _from_hex(document["validated"]),
        TypeAdapter(StrictBool).validate_python(document["complete"]),
        tuple(map(_rounded_from, document.get("rounded", []))),
    )
    pictures = None
    if document["pictures"] is not None and image_size is not None:
        pictures = _pictures_from(document["pictures"], image_size)
    return Provenance(seen, pictures, _from_hex(document["label_values"]))


def _rounded_from(document: Document) -> RoundedExamples:
    whole_numbers = TypeAdapter(Annotated[list[int], Field(min_length=1)])
    columns, decimals = (whole_numbers.validate_python(document[key]) for key in ("columns", "decimals"))
    if len(columns) != len(decimals) or min(columns) < 0 or max(map(abs, decimals)) > MOST_DECIMALS:
        raise ValueError("the rounding does not fit the columns")
    return RoundedExamples(
        columns, decimals, _from_hex(document["trained"]), _from_hex(document["validated"])
    )


def _pictures_from(document: Document, image_size: tuple[int, int]) -> PictureSummary:
    arrays = {each.name: np.array(document[each.name], np.float64) for each in fields(PictureSummary)}
    for name, array in arrays.items():
        shape = grid_shape(image_size) if name == "layout" else (len(MEASURES),)
        if array.shape != shape or not (np.abs(array) < _LARGEST).all():
            raise ValueError("the summary of the training pictures does not fit their size")
    return PictureSummary(**arrays)


def _as_hex(fingerprints: Fingerprints) -> str:
    return fingerprints.astype(">u8").tobytes().hex()


def _from_hex(text: str) -> Fingerprints:
    return np.frombuffer(bytes.fromhex(text), ">u8").astype(np.uint64)
