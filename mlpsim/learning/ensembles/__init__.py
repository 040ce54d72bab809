"""Several networks as one: restarts, committees and boosting."""
