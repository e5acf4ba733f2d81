"""Text: shaped, wrapped, and drawn from distance fields."""
