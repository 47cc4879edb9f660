"""What `incblocks learn` and `incblocks predict` are made of."""
