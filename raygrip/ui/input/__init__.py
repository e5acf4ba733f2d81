"""The way from pointers and keys to controls, and from controls to callbacks."""
