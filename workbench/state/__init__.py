"""The model layer: objects that own the data, results and jobs, and announce changes."""
