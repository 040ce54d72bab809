"""Explains and edits single neurons."""
