"""The text of a comparison's verdict, which all commands share."""

from collections.abc import Iterator, Sequence

from satzbau.core.pcfg import MIN_DISTINCT_STRINGS, Decision, Margin, Outcome, RivalMargins
from satzbau.core.textio import join_names


def format_verdict(decision: Decision, grammar_names: Sequence[str]) -> str:
    """State `decision` and its reason. `decision.ranking` indexes `grammar_names`."""
    names = [grammar_names[index] for index in decision.ranking]
    leader, rivals = names[0], dict(zip(names[1:], decision.rivals, strict=True))
    coverage = f"parses {decision.coverage:.1%} of the utterances"
    standing = f"the {'better' if len(names) == 2 else 'best'} of these {len(names)} grammars"
    match decision.outcome:
        case "noise" if decision.control:
            return (
                "No grammar beats noise: none fits this corpus clearly better than a shuffled copy "
                "of it, so the scores are no evidence about word order."
            )
        case "noise":
            return (
                "No grammar beats noise: none explains this corpus clearly better than tags in "
                "random order."
            )
        case "inadequate":
            fault = decision.inadequacy or "fits them better when they are read backwards"
            return (
                f"No grammar is adequate: {leader}{f', {standing},' if rivals else ''} {coverage}, "
                f"but it {fault}. The corpus may have a word order that was not compared."
            )
        case "undecided" if decision.rank_above_noise:
            return (
                f"The data does not decide: {names[decision.rank_above_noise]} beats noise, but "
                f"not by enough to pay for its size, and {leader}, which has the highest score, "
                "does not beat noise."
            )
        case "undecided":
            contenders = [name for name, rival in rivals.items() if rival.objection]
            return (
                f"The data does not decide between {join_names([leader, *contenders])}. "
                f"{' '.join(_iter_objections(leader, rivals))} "
                f"The highest score of these {len(names)} grammars is that of {leader}, which "
                f"{coverage}."
            )
        case "prior":
            name = min(rivals, key=lambda name: rivals[name].likelihood_margin.low)
            rival = rivals[name]
            fit = f"{name} fits the corpus better, by {-rival.likelihood_margin.margin:,.0f}"
            if rival.likelihood_margin.high >= 0:
                fit = f"it does not fit the corpus clearly better than {name}"
            return (
                f"{leader} wins on simplicity, not on fit: {fit}, but {leader} is "
                f"{rival.prior_margin:,.0f} ahead in the prior, and still leads with the prior at "
                f"half weight. It is {standing}, and {coverage}. More data can change the winner."
            )
    if not rivals:
        return f"{leader} beats noise, and has no rival here. It {coverage}."
    runner_up = names[1] if len(rivals) == 1 else f"{names[1]}, the next best,"
    return (
        f"The corpus supports {leader}: it leads {runner_up} by "
        f"{_format_margin(rivals[names[1]].margin)}. It is {standing}, and {coverage}."
    )


def describe_versions(decision: Decision) -> tuple[Outcome, str | None, str]:
    """Return the outcome, the winner (`old` or `new`) and the verdict for two grammar versions."""
    index, labels = decision.winner_index, ("old", "new")
    verdict = format_verdict(decision, [f"the {label} version" for label in labels])
    winner = None if index is None else labels[index]
    return decision.outcome, winner, verdict[0].upper() + verdict[1:]


def _iter_objections(leader: str, rivals: dict[str, RivalMargins]) -> Iterator[str]:
    """Yield one sentence for each rival that is not ruled out."""
    for name, rival in rivals.items():
        lead = f"The lead of {leader} over {name}"
        match rival.objection:
            case "tie":
                yield f"The scores of {leader} and {name} are equal."
            case "interval":
                yield f"{lead}, {_format_margin(rival.margin)}, may be chance."
            case "weak-prior":
                yield f"{lead} rests on the prior, and is not clear with the prior at half weight."
            case "size":
                yield f"{lead} is due only to its size: {name} fits the corpus better."
            case "few-strings":
                yield (
                    f"{lead} rests on fewer than {MIN_DISTINCT_STRINGS} distinct tag strings, "
                    "which both parse."
                )
            case "bigram-noise":
                yield (
                    f"{lead} may be only a reward for accepting more: with tag bigrams as noise, "
                    f"it is {_format_margin(rival.bigram_margin)}."
                )


def _format_margin(margin: Margin) -> str:
    return f"{margin.margin:z,.0f} (95% interval {margin.low:z,.0f} to {margin.high:z,.0f})"
