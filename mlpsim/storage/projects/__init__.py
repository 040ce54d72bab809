"""Saves, checks, migrates and recovers project files."""
