"""What `incblocks learn` and `incblocks predict` do. It is loaded only when one of them runs."""
