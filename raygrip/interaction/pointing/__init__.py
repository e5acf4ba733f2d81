"""How the hands, the mouse and the gaze become pointers, and what each of those reaches."""
