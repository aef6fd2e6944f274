"""The compiled grower, and how each algorithm chooses a split."""
