"""Settings, runs and the workspace that holds them."""
