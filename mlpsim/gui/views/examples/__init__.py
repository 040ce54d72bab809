"""The views of the examples and of the mistakes on them."""
