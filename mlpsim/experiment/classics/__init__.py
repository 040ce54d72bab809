"""The exhibits of the Classics tab: their examples, how each is played, and the timeline."""
