"""Paints a frame's plan with OpenGL 3.3."""
