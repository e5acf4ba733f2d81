"""Windows, OpenGL contexts and the framebuffers that devices hand out."""
