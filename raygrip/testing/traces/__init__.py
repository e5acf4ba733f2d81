"""What a failed test leaves: a page with its actions, and recordings."""
