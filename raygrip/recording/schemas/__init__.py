"""Recordings in the standard messages that robotics tools decode."""
