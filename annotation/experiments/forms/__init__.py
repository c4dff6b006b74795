"""Forms that configure methods, and those that bring runs together."""
