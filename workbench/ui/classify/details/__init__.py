"""The views below the trees."""
