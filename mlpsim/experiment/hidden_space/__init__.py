"""Works out what the hidden units make of the examples, and explains one answer."""
