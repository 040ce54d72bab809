"""The views and controls of two networks side by side."""
