"""The dialog in which data is previewed, corrected or typed before it comes in."""
