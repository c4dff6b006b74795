"""Methods that are trained on gold: their models, and how those are made and stored."""
