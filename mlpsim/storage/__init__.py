"""The project file and the exporters."""
