"""What may be sent: modes, approvals, the list of allowed programs, pause and the display lock."""
