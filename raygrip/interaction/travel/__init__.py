"""The parts of `Locomotion`: what asks the user to move, what is in their way, and what they see of it."""
