"""What a frame shows, worked out without OpenGL: cameras, culling and draw lists."""
