"""Small parts that any area may use."""
