"""This package holds the methods that train several networks: restarts, committees and boosting."""
