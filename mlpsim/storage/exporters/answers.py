"""A model's answers to new examples, as CSV."""

from pathlib import Path

from mlpsim.experiment.answering import Prediction
from mlpsim.storage.atomic import replacing
from mlpsim.storage.spreadsheet import Rows, header, write_csv_bytes


def answer_table(prediction: Prediction) -> Rows:
    yield header(("example", "prediction"), prediction.output_names)
    for name, answer, outputs in zip(
        prediction.examples, prediction.answers, prediction.outputs.tolist(), strict=True
    ):
        yield [name, answer, *outputs]


def write_answers(prediction: Prediction, path: Path) -> None:
    with replacing(path) as stream:
        write_csv_bytes(stream, answer_table(prediction))
