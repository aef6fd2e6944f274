"""Tree Workbench."""
