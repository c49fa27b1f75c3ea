"""Reading one answer, and the verdict on it."""
