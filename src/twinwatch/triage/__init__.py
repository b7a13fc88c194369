"""Decides which findings get an issue. It reads and writes nothing."""

from twinwatch.triage.plan import Plan, triage

__all__ = ["Plan", "triage"]
