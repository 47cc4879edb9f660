"""What the wrappers for scikit-learn and River share."""
