"""The views of the Drive tab."""
