"""A file of new rows with a model's answers: matched, scored, summed up and written."""

from workbench.export.scored.scoring import Scored, score_file, score_rows
from workbench.export.scored.summary import Summary

__all__ = ["Scored", "Summary", "score_file", "score_rows"]
