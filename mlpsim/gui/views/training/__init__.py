"""The views of the learning curves and of the function that is learned."""
