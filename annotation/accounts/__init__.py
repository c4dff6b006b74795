"""People, and how the first of them gets in."""
