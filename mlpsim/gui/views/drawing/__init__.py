"""The base classes and drawing tools that all views share."""
