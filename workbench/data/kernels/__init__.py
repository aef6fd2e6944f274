"""The arrays in which kernels see a table."""
