"""Aids for whoever is building an app: the simulator's help, frame times, and a hint for an empty view."""
