"""The window. It shows state and sends intent; it computes nothing."""
