"""Units in, findings out."""
