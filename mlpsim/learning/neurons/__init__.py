"""This package holds single neurons, and the first rules by which they learned."""
