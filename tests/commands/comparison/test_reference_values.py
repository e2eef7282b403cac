"""Compare results on fixed workloads with reference values from independent programs."""

import json

import pytest

import satzbau

PLAIN_GRAMMARS = ("plain_sov_v2", "plain_svo_v2", "plain_svo", "plain_sov", "word_salad")


@pytest.fixture(scope="module")
def expected(shared):
    return json.loads((shared / "bench/expected.json").read_text())


@pytest.mark.parametrize(
    "workload",
    [
        "plain_sov_v2.cfg leo.tags",
        "plain_sov_v2.cfg large.tags",
        "atis.cfg atis.tags",
        "dense.cfg dense.tags",
        "treebank.cfg treebank_small.tags",
    ],
)
def test_train_matches_reference(shared, expected, workload):
    (grammar, corpus), reference = workload.split(), expected["train"][workload]
    directory = "data/nltk-grammars" if grammar == "atis.cfg" else "bench"
    values = {int(n): value for n, value in reference["log_likelihood_after_updates"].items()}
    result = satzbau.train(
        shared / directory / grammar, shared / "bench" / corpus, iterations=max(values)
    )
    assert (result.parsed, result.parsed_distinct) == (
        reference["parsed"],
        reference["parsed_distinct"],
    )
    assert len(result.log_likelihood) == max(values) + 1
    assert {n: result.log_likelihood[n] for n in values} == pytest.approx(values, rel=1e-9)


def test_posterior_matches_reference(shared, expected, cli):
    rivals = [
        argument
        for name in PLAIN_GRAMMARS
        for argument in ("--against", shared / f"bench/{name}.cfg")
    ]
    result = cli("posterior", *rivals, "--corpus", shared / "bench/leo.tags", "--json").json
    for name, score in expected["baselines on leo.tags"].items():
        assert result["baselines"][name] == pytest.approx(score, rel=1e-7)
    assert result["winner"] == "plain_sov_v2"
    assert any("prefers word_salad" in caveat for caveat in result["caveats"])
    assert any("Kneser–Ney" in caveat for caveat in result["caveats"])
    assert {row["name"] for row in result["grammars"]} == set(PLAIN_GRAMMARS)
    for row in result["grammars"]:
        reference = expected["posterior on leo.tags"][row["name"]]
        for key in ("rules", "parsed", "parsed_distinct"):
            assert row[key] == reference[key]
        assert row["strict"]["noise_share"] == pytest.approx(
            reference["strict"]["noise_share"], abs=1e-3
        )
        for score in ("strict", "subset"):
            for key in ("log_likelihood", "log_prior"):
                assert row[score][key] == pytest.approx(reference[score][key], rel=1e-5)
