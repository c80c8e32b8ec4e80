"""The one path that sends every action: guards, keys, the intent, sending and verification."""
