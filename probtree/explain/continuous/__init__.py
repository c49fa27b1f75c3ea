"""Workings and summaries for a continuous estimate."""
