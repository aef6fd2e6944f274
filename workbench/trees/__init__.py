"""The one tree that every learner returns, and what can be asked of it."""
