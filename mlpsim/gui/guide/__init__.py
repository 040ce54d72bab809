"""The walkthrough player in the window."""
