"""A layered network as a Graph, with its notations and its mistakes."""
