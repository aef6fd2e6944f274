"""Compiled code for reading and encoding a table, and the arrays in which kernels see it."""
