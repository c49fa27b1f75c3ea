"""The grammar of events and quantities over a scenario's names."""
