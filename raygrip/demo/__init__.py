"""What `raygrip demo` shows. It uses only the public API, so it also serves as a sample."""
