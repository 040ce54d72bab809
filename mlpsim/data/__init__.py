"""Examples: reading, generating, splitting and scaling them."""
