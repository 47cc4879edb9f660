"""Fully connected networks: the forward pass, its gradient, and the two solvers."""
