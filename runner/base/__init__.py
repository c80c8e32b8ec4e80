"""What every layer may use: errors, time, settings, secrets, logging and text helpers."""
