"""Models behind one port. An SDK is imported when the first question is put to it."""
