"""The neural network regressor and classifier."""
