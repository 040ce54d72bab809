"""Holds what is particular to an autoencoder, which learns to reconstruct the pictures that it is given."""
