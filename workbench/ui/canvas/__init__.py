"""Trees on screen."""
