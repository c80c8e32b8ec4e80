"""What a model is shown, how it is reached, and the lock file that keeps what it decided."""
