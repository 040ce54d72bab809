"""The views of the network and its weights."""
