"""The views of the Prune tab."""
