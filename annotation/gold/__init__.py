"""Gold sets: the keyphrases that runs are scored against."""
