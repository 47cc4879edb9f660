"""The model buses: each learner's fields, and the kernels that write and read them."""
