"""Shows what is wrong with a run."""
