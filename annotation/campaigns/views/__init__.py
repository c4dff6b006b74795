"""Annotators see `joining` and `labelling`; the other pages are for a corpus's members."""
