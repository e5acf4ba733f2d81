"""What a stranger could write, on public imports alone."""
