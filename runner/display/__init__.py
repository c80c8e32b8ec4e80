"""The private X desktop and the supervision of child processes."""
