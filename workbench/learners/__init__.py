"""One small file per algorithm, over shared growth and pruning."""
