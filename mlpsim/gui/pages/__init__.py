"""What each tab shows, one module a tab."""
