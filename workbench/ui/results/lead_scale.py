"""The axis of the measure that leads."""

from workbench.evaluation.leads import Lead
from workbench.evaluation.measures import MEASURES
from workbench.ui.widgets.plot import Scale


def is_share(lead: Lead) -> bool:
    return lead in (Lead.ACCURACY, Lead.BALANCED)


def lead_scale(lead: Lead, suffix: str = "") -> Scale:
    return Scale(MEASURES[lead].label + suffix, is_share=is_share(lead))
