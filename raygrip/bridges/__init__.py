"""Bridges to other libraries. Each is a module that needs its extra, and uses only raygrip's public names."""
