"""Draws a scene and its panels into the views it is given. Only `renderer` and `gl` load OpenGL."""
