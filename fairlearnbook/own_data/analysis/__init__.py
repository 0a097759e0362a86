"""From a table and a few column names to a fitted, measured pipeline."""
