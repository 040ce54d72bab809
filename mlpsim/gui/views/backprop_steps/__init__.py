"""The views that follow one example through backpropagation."""
