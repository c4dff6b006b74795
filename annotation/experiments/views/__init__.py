"""Pages for runs, comparisons, one document, and a pasted text."""
