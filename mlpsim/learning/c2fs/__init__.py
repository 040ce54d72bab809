"""This package holds C2FS, which selects inputs while it grows a cascade."""
