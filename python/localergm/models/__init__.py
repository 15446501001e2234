"""Models: small immutable descriptions whose verbs run them on a network."""
