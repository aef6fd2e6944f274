"""Charts of the columns."""
