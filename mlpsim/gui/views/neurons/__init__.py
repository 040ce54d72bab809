"""The views of single neurons."""
