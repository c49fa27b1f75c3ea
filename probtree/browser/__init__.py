"""What the page in `web/` asks of probtree. `requests` is its one entry, and speaks JSON."""
