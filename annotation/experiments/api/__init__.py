"""Methods, runs, comparisons and models by REST."""
