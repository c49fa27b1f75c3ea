"""The immutable model: scenarios, and the expressions that speak of them."""
