"""Compiled formulas."""
