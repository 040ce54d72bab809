"""Two runs side by side: making the pair, training it in step, and saying how its sides differ."""
