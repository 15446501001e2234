"""Run the chains of any model until they converge."""
