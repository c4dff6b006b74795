"""Long work, cut into chunks that are safe to repeat."""
