"""The views of hidden space, and those that explain one answer."""
