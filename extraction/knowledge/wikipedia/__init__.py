"""The Wikipedia index: `build` makes it from dumps, and `index` reads it."""
