"""Which weights a trained network can spare."""
