"""For each subject, its views by id and their options. They live here so that scripts need no Qt."""
