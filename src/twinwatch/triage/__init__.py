"""Decides which findings get an issue, and what becomes of earlier issues. It never writes to a tracker.

Most modules here load NumPy, which an idle run does without, so this one imports none of them.
"""
