"""From a caller's arrays, frames and labels to the plain arrays that kernels trust."""
