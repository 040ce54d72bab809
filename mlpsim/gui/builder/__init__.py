"""The panel of settings on the left."""
