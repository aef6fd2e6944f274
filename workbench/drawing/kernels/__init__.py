"""The compiled layout."""
