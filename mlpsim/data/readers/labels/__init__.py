"""Finds the labels and splits of images in their folders, file names and label tables."""
