"""Tree figures: content, then layout, then frames."""
