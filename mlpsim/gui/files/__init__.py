"""Opens, saves and exports files from the window."""
