"""The linear and kernel learners. Each is a bank of one member, where an output code has many."""
