"""The Preprocess tab: look at the columns and rows, and choose what to use."""
