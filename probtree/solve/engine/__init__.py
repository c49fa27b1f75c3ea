"""The walk over merged states. Only `solve` imports it."""
