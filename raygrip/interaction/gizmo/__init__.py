"""Handles that move, turn and scale an entity along its axes."""
