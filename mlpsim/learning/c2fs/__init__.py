"""Feature selection inside a growing cascade (Backstrom and Caruana, 2006)."""
