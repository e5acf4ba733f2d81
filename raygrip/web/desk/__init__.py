"""Pages with no headset: the simulator by mouse and keys, and those that watch."""
