"""Opens trained networks in the window, and shows their answers to new examples."""
