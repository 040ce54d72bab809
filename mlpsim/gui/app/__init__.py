"""Starts the application, and holds its menus, help and preferences."""
