"""The timeline and the exhibits of the Classics tab."""
