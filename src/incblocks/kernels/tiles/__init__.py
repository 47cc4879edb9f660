"""Predicting a long x a tile of rows at a time. Loops run across the rows, and each row's sums keep their order."""
