"""This package holds the learning methods. Each takes a state some steps further."""
