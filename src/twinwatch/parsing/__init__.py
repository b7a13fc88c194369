"""Source in, units out."""
