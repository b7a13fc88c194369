"""Finds duplicated code in a repository's recent changes."""

__version__ = "0.1.0"
