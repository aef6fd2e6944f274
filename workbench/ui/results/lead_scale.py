"""The axis of the measure that leads."""

from workbench.evaluation.leads import Lead
from workbench.evaluation.measures import MEASURES
from workbench.ui.widgets.plot import Scale


def lead_scale(lead: Lead, suffix: str = "") -> Scale:
    return Scale(MEASURES[lead].label + suffix, is_share=lead.is_share)
