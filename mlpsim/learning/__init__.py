"""The learning methods. Each takes a state some steps further."""
