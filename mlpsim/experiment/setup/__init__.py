"""Turns the settings that a user chose into a run that is ready to train."""
