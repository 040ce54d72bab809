from mlpsim.data.dataset import no_report
from mlpsim.experiment.prediction.answers import answer
from mlpsim.experiment.prediction.example_files import read_examples


def answer_files(model, source, settings=None, report=no_report):
    return answer(read_examples(model, source, settings or {}, report))
