"""The views of annealing and of per-weight rates."""
