"""The read-only side of a step: finding, conditions, goldens and pictures."""
