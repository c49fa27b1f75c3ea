"""The values that known mistakes lead to, computed from the scenario."""
