"""One port over browsers and desktop apps."""
