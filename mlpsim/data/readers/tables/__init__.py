"""Tables in the forms that people save them in."""

from pathlib import Path

from mlpsim.data.dataset import Report, no_report
from mlpsim.data.table import Table
from mlpsim.data.table_settings import TableSettings
from mlpsim.errors import InputError


def is_table(path: Path) -> bool:
    return path.suffix.lower() == ".csv"


def read_table(path: Path, settings: TableSettings, report: Report = no_report) -> Table:
    raise InputError("Tables cannot be read yet.")
