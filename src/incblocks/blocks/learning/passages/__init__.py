"""Passages of description that the learner blocks share."""
