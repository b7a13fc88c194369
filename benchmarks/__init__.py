"""Measurements on real repositories. Run one with `python -m benchmarks.NAME --clones FOLDER`."""
