"""Errors, limits, progress, options and the kernel cache: what every layer shares."""
