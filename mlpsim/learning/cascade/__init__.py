"""This package holds cascade correlation, which grows a network one hidden unit at a time."""
