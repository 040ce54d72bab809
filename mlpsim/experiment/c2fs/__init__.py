"""Moves through the rounds of a C2FS run, and compares it with other ways of choosing inputs."""
