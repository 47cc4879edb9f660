"""What the incremental learning blocks are made of. The blocks themselves are at the paths of their types."""
