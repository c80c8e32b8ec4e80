"""Office automation as YAML recipes."""
