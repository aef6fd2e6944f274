"""A single tree as code. `lowering` makes expressions of it, and each format renders those."""
