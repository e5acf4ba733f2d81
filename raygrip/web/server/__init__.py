"""Serves the page and its socket on one port, and decides who may connect and who acts."""
