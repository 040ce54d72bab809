"""The views of restarts, committees and boosting."""
