"""What a figure shows, and where: from a solved scenario to scenes."""
