"""Spreadsheet-like formulas over columns. They are parsed and walked here, never executed."""
