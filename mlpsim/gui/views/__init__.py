"""The tabs and the pictures in them."""
