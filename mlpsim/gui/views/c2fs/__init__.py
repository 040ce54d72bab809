"""The views of a cascade that chooses its inputs."""
