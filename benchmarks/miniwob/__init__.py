"""MiniWoB++: small web tasks that score themselves, solved by recipes with no model."""
