"""The arithmetic of the historic networks on the Classics tab. None of them is a `Method`."""
