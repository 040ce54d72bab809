"""Single neurons, and the first rules by which they learned."""
