"""Compares proposed work with the open issues, by title and by text. It reads and writes nothing."""

from twinwatch.overlap.scoring import Overlap, OverlapReport, Work, compare

__all__ = ["Overlap", "OverlapReport", "Work", "compare"]
