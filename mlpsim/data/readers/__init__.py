"""These modules read files, folders and archives. source.py chooses the reader for a path."""
