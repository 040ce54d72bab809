"""What a network is, and the mathematics that trains it."""
