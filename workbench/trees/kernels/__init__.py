"""The arrays of a tree, and the compiled walks over them."""
