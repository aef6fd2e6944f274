"""Which tree to use, in a sentence or two."""

from itertools import combinations

from workbench.core.wording import counted, listed, percent, quoted
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.leads import Lead
from workbench.evaluation.scores import Scores
from workbench.evaluation.significance import clear_wins, differences_of

FEWEST_ROWS, FEWEST_RARE_ROWS = 10, 5
FEWEST_BLOCKS = 3
_NUMBER_WORDS = {2: "both", 3: "all three", 4: "all four"}
# How a tree is better, the best, and worse.
_DEGREES = {
    Lead.AUC: ("better", "ranks the rows best", "worse"),
    Lead.COST: ("cheaper", "is the cheapest", "dearer"),
}
_BY = {Lead.AUC: "by AUC, ", Lead.BALANCED: "by balanced accuracy, ", Lead.COST: "by cost, "}
_BY_ERRORS = ("more accurate", "is the most accurate", "less accurate")


def verdict(comparison: Comparison) -> str:
    """Empty until every tree is scored. With several targets, it is about the first."""
    text = _verdict(comparison)
    dataset = comparison.dataset
    return f"For {quoted(dataset.target.name)}: {text}" if text and dataset.others else text


def favourite(comparison: Comparison) -> str | None:
    """The name that the verdict points to, if it points to any. Of two as simple, the better."""
    names, scores, leaves = _entrants(comparison)
    if not names or _why_none(comparison):
        return None
    best = _standing(scores, comparison.baseline)[2]
    return names[min(best, key=lambda x: (leaves[x], scores[x].loss))] if best else None


def _entrants(comparison: Comparison) -> tuple[list[str], list[Scores], list[int]]:
    """Their names, scores and leaves; none until all are scored."""
    results = comparison.results if comparison.is_scored else ()
    scored = [(r.name, r.scores, r.model.n_leaves) for r in results if r.scores and r.model]
    return [x[0] for x in scored], [x[1] for x in scored], [x[2] for x in scored]


def _standing(scores: list[Scores], baseline: Scores) -> tuple[list[int], list[int], list[int]]:
    """Which clearly beat the baseline; of those, which another clearly beats; and the rest."""
    everyone = range(len(scores))
    last = len(scores)
    against_baseline = clear_wins([*scores, baseline], [(each, last) for each in everyone])
    useful = [each for each in everyone if (each, last) in against_baseline]
    wins = clear_wins(scores, list(combinations(everyone, 2)))
    beaten = [each for each in useful if any((other, each) in wins for other in useful)]
    return useful, beaten, [each for each in useful if each not in beaten]


def _verdict(comparison: Comparison) -> str:
    names, scores, leaves = _entrants(comparison)
    if not names:
        return ""
    if doubt := _why_none(comparison):
        return doubt
    lead = comparison.baseline.lead
    useful, beaten, best = _standing(scores, comparison.baseline)
    always = _baseline(comparison)
    better, is_best, worse = _DEGREES.get(lead, _BY_ERRORS)
    if not useful and len(names) == 1:
        return _opening(lead, "", f"{names[0]} does not clearly beat {always}.")
    if not useful:
        return _opening(
            lead,
            "nothing" if len(comparison.trees) < len(names) else "no tree",
            f" clearly beats {always}.",
        )
    if len(useful) == 1:
        rest = f"{names[useful[0]]} clearly beats {always}: {scores[useful[0]].headline}."
        return _opening(lead, "only " * (len(names) > 1), rest)

    if len(useful) == len(names):
        opening = _opening(lead, _NUMBER_WORDS.get(len(names), "all"), f" beat {always}")
    else:
        opening = _opening(lead, "", f"{listed([names[each] for each in useful])} beat {always}")
    if len(best) == 1:
        return f"{opening}. {names[best[0]]} {is_best}: {scores[best[0]].headline}."
    fewest = min(leaves[each] for each in best)
    choice = f"{_subject([names[each] for each in best if leaves[each] == fewest])} the simplest"
    size = f"with {counted(fewest, 'leaf', 'leaves')}"
    if beaten:
        losers = _subject([names[each] for each in beaten])
        return f"{opening}, but {losers} clearly {worse}. {choice} of the rest, {size}."
    nobody = "neither is" if len(useful) == 2 else "none is"
    return f"{opening}, and {nobody} clearly {better}. {choice}, {size}."


def _why_none(comparison: Comparison) -> str:
    plan, baseline = comparison.plan, comparison.baseline
    if plan.is_optimistic:
        return (
            "These trees have seen the rows that they are scored on, which favours the largest. "
            "Test on other rows for a verdict."
        )
    too_few = "too few to tell how good a tree is."
    if plan.n_tested < FEWEST_ROWS:
        noun = "row" if plan.n_folds > 1 else "test row"
        return f"{counted(plan.n_tested, noun)} {'is' if plan.n_tested == 1 else 'are'} {too_few}"
    if baseline.n_telling < FEWEST_RARE_ROWS:
        return f"Rare classes have {counted(baseline.n_telling, 'tested row')}, {too_few}"
    if (n_blocks := len(differences_of(baseline, baseline))) < FEWEST_BLOCKS:
        return f"Only {counted(n_blocks, 'part')} of this test can be scored apart, {too_few}"
    return ""


def _baseline(comparison: Comparison) -> str:
    baseline = comparison.baseline
    if baseline.lead is Lead.AUC:
        return "guessing (0.50)"
    figure = percent(baseline.leading, 1) if baseline.lead.is_share else baseline.headline
    return f"always answering {comparison.baseline_answer} ({figure.removeprefix('cost ')})"


def _opening(lead: Lead, ours: str, rest: str) -> str:
    """Only our own words may take a capital; a result's name stays as it is."""
    judged = _BY.get(lead, "") + ours
    return judged[:1].upper() + judged[1:] + rest


def _subject(names: list[str]) -> str:
    return f"{listed(names)} {'is' if len(names) == 1 else 'are'}"
