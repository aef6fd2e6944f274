"""The Classify tab: grow, compare and export."""
