"""Draws the scene. `plan` decides what is drawn, and `opengl` draws it."""
