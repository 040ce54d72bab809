"""Says what is wrong with a run, gives the evidence, and offers a cure."""
