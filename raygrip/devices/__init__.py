"""Where input comes from and pictures go: a headset, the simulator, a recording or a script."""
