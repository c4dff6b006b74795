"""One file for each extraction method, and the registry that names them."""
