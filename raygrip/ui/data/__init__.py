"""The data behind tables and trees, which knows nothing of widgets."""
