"""The widgets that come with the toolkit."""
