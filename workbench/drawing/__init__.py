"""Folding, layout, and the one paint routine that the canvas and the exports share."""
