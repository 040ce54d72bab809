"""Follows one example through backpropagation, stage by stage."""
