"""The lesson on one update of a layered network."""
