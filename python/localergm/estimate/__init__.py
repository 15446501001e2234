"""Maximum likelihood and pseudo-likelihood estimates."""
