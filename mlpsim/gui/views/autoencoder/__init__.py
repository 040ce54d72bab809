"""The views of an autoencoder: its network, its reconstructions and its code."""
