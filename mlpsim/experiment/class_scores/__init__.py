"""Precision, recall and F1 by class, and the ROC and precision-recall curves of two classes."""
