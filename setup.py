"""Finds the packages. pyproject.toml cannot both search for them and add the resources folder."""

from setuptools import find_packages, setup

setup(packages=[*find_packages(include=["mlpsim", "mlpsim.*"]), "mlpsim_resources"])
