"""How each verb is prepared and sent."""
