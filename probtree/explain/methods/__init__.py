"""The ways to work out a probability or a mean, of which a working takes the first that fits."""
