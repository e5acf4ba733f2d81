"""Benchmarks of raygrip beside its peers: `python -m benchmarks`."""
