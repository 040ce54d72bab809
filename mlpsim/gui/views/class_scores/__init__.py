"""The views of precision, recall and the decision threshold."""
