"""Says how mlpsim starts one of its own commands in another process."""

import sys


def own_command(name: str) -> list[str]:
    """Return the arguments that start `mlpsim NAME`. Python files in the working folder are not imported."""
    if getattr(sys, "frozen", False):  # an application bundle
        return [sys.executable, name]
    return [sys.executable, "-P", "-m", "mlpsim", name]
