"""A trained network answers new examples."""
