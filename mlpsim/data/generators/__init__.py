"""The built-in data, all of it synthetic."""
