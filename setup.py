"""Finds the packages. pyproject.toml cannot both search for them and add the two folders of data."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["mlpsim", "mlpsim.*"]), "mlpsim_resources", "mlpsim_manual"])
