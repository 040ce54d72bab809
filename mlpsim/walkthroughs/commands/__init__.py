"""What walkthroughs can measure, do and point at, one module a subject. See vocabulary.py."""
