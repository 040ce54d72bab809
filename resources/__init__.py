"""Content that ships with mlpsim."""
