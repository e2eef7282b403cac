"""Print the share of root infinitives and the supported grammar, by child and age.

Usage: python benchmarks/development.py CORPUS
"""

import sys

import satzbau

BY = ("child", "age:6m")


def main() -> None:
    """Print a Markdown table."""
    corpus = sys.argv[1]
    with_fragments = satzbau.Preparation(roles="Target_Child", skip="fragments")
    default = satzbau.Preparation(roles="Target_Child")
    patterns = {"pattern": "V*INF", "unless": "V*FIN|V*IMP", "among": "V*FIN|V*INF"}
    shares, long_shares = (
        satzbau.search(corpus=corpus, by=BY, preparation=preparation, **patterns).groups
        for preparation in (with_fragments, default)
    )
    long_by_label = {group.label: group for group in long_shares}
    verdicts = satzbau.posterior(corpus=corpus, by=BY, preparation=default, jobs=1).groups
    verdicts_by_label = {group.label: group for group in verdicts}
    print(
        "| Child and age | Transcripts | Root infinitives | Share (95% interval) "
        "| Share from three words | Utterances compared | Verdict | Lead (95% interval) |"
    )
    print("|---|--:|--:|--:|--:|--:|---|--:|")
    for group in shares:
        if not group.utterances or not (verdict := verdicts_by_label.get(group.label)):
            continue
        long_share, (best, second, *_) = long_by_label[group.label].share, verdict.grammars
        lead = "{:z,.0f} ({:z,.0f} to {:z,.0f})".format(*second.margin)
        cells = (
            *(group.label, group.transcripts or 1, f"{group.found:,} of {group.utterances:,}"),
            f"{group.share:.1%} ({group.low:.1%} to {group.high:.1%})",
            "" if long_share is None else f"{long_share:.1%}",
            f"{verdict.utterances:,}",
            "noise" if verdict.outcome == "noise" else f"{verdict.outcome}: `{best.name}`",
            "" if verdict.outcome == "noise" else lead,
        )
        print(f"| {' | '.join(map(str, cells))} |")


if __name__ == "__main__":
    main()
