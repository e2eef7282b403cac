"""Features: the expansion against NLTK's feature parser, its size, erasure and faults."""

import itertools
import math
import random

import pytest
from nltk.grammar import FeatureGrammar
from nltk.parse import FeatureChartParser

from satzbau.core import InputError, pcfg
from satzbau.core.grammars import (
    Category,
    Symbol,
    compile_text,
    find_faults,
    format_rule,
    limits,
    load_grammar_file,
)

AGREEMENT = """
S -> NP[NUM=?n] V[NUM=?n]
NP[NUM=sg] -> 'she'
NP[NUM=pl] -> 'we'
V[NUM=sg] -> 'sings'
V[NUM=pl] -> 'sing'
"""


def count_parses(grammar, sentences):
    return pcfg.parse(grammar, pcfg.Strings.from_sequences(sentences)).count_parses()


def count_nltk_parses(text, sentences):
    grammar = FeatureGrammar.fromstring(text)
    parser = FeatureChartParser(grammar)
    words = {item for rule in grammar.productions() for item in rule.rhs() if type(item) is str}
    return [len(list(parser.parse(s))) if words.issuperset(s) else 0 for s in sentences]


def count_text_parses(text, *sentences):
    return count_parses(compile_text(text), [sentence.split() for sentence in sentences])


def list_rules(text):
    return sorted(map(str, compile_text(text).rules))


def create_random_grammar(rng):
    """Return a grammar without unary cycles, with nested values, booleans and slashes."""

    def create_category(name):
        options = [
            f"F={rng.choice(['a', 'b', '?x', '?x', '?y'])}",
            f"G={rng.choice(['a', 'b', '?x', '?y'])}",
            rng.choice(["+B", "-B", "B=?b"]),
            "N=" + rng.choice(["?n", "?n", "[P=1]", "[P=2, Q=?x]", "[Q=a]", "[P=?p]", "none"]),
        ]
        features = [option for option in options if rng.random() < 0.35]
        slash = rng.choice(["/A", "/B", "/?s"]) if rng.random() < 0.1 else ""
        return name + (f"[{', '.join(features)}]" if features else "") + slash

    lines = ["% start S"]
    for index, name in enumerate("SAB"):
        for _ in range(rng.randint(2, 3)):
            names = rng.choices("SABC", [1, 2, 3, 4], k=rng.randint(1, 3))
            names = names if len(names) > 1 else [rng.choice("SABC"[index + 1 :])]
            lines.append(f"{create_category(name)} -> {' '.join(map(create_category, names))}")
    lines += [f"{create_category(name)} -> '{rng.choice('uv')}'" for name in "ABBCCC"]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(25))
def test_random_grammar_accepts_the_same_strings_as_nltk(seed):
    text = create_random_grammar(random.Random(seed))
    sentences = [s for length in range(1, 5) for s in itertools.product("uv", repeat=length)]
    actual = count_parses(compile_text(text), sentences)
    expected = count_nltk_parses(text, sentences)
    assert [count > 0 for count in actual] == [count > 0 for count in expected]
    assert all(ours <= theirs for ours, theirs in zip(actual, expected, strict=True))


@pytest.mark.parametrize("name", ["feat0", "feat1", "german"])
def test_nltk_grammar_has_the_same_parse_counts_as_in_nltk(name, shared):
    path = shared / "data" / "nltk-grammars" / f"{name}.fcfg"
    grammar, rng = load_grammar_file(path), random.Random(0)
    assert find_faults(grammar) == []

    def sample_words(rules, symbol, depth=0):
        if symbol.terminal or depth > 8:
            return [symbol.name] if symbol.terminal else []
        rhs = rng.choice([rule.rhs for rule in rules if rule.lhs == symbol.name])
        return [word for item in rhs for word in sample_words(rules, item, depth + 1)]

    # The written rules ignore features here, so they also give the strings that must be rejected.
    samples = [
        tuple(sample_words(source.rules, Symbol(source.start, False)))
        for source in (grammar, grammar.written)
        for _ in range(60)
    ]
    sentences = sorted({sample for sample in samples if 0 < len(sample) < 8})
    expected = count_nltk_parses(path.read_text(), sentences)
    assert count_parses(grammar, sentences) == expected
    assert 0 in expected
    assert 1 in expected


def test_agreement_rejects_a_clash():
    assert count_text_parses(AGREEMENT, "she sings", "we sing", "she sing") == [1, 1, 0]


def test_instance_knows_its_written_rule_and_categories():
    grammar = compile_text(AGREEMENT)
    assert [str(rule) for rule in grammar.rules[:2]] == [
        "S -> NP[NUM=pl] V[NUM=pl]",
        "S -> NP[NUM=sg] V[NUM=sg]",
    ]
    assert format_rule(grammar, grammar.rules[1]) == "S -> NP[NUM=?n] V[NUM=?n]"
    assert grammar.written_indices == (0, 0, 1, 2, 3, 4)
    assert grammar.get_category(grammar.rules[0].rhs[0]) == Category("NP", (("NUM", "pl"),))


def test_unspecified_feature_adds_no_parse():
    text = AGREEMENT + "NP -> 'you'\nV -> 'sang'"
    assert count_text_parses(text, "you sang", "you sing", "she sang") == [1, 1, 1]


def test_overlapping_rules_give_a_tree_once():
    text = """S -> 'see' NP
    NP[NUM=?n] -> N[NUM=?n]
    NP[NUM=pl] -> N[NUM=pl]
    N[NUM=sg] -> 'cat'
    N[NUM=pl] -> 'cats'"""
    assert count_text_parses(text, "see cats", "see cat") == [1, 1]


def test_unconstrained_feature_is_not_multiplied_out():
    text = "S -> A[f=?x] B[f=?x]\nA[f=1] -> 'a'\nA[f=2] -> 'b'\nB[f=?x] -> 'c' | 'c' B[f=?x]"
    assert list_rules(text) == ["A -> 'a'", "A -> 'b'", "B -> 'c'", "B -> 'c' B", "S -> A B"]


def test_variable_has_one_value_in_a_repetition():
    text = """NP -> D[g=?g]? (A[g=?g] 'and'?)* N[g=?g]
    D[g=m] -> 'le'
    A[g=m] -> 'petit'
    A[g=f] -> 'petite'
    A -> 'jeune'
    N[g=m] -> 'chat'
    N[g=f] -> 'chatte'"""
    accepted = ["le jeune petit and jeune chat", "jeune jeune chatte", "chat"]
    rejected = ["le jeune chatte", "petit jeune petite chat", "petite chat"]
    assert count_text_parses(text, *accepted, *rejected) == [1, 1, 1, 0, 0, 0]


def test_start_directive_constrains_features():
    text = "%start S[-Q]\nS[+Q] -> 'who'\nS[-Q] -> 'she'"
    assert count_text_parses(text, "she", "who") == [1, 0]


def test_atom_of_the_start_symbol_clashes_with_a_nested_value():
    text = "%start S[f=a]\nS[f=[g=a]] -> 'nested'\nS -> 'free'"
    assert count_text_parses(text, "free", "nested") == [1, 0]


def test_boolean_feature_of_a_terminal_can_be_declared():
    grammar = compile_text("%feature aux True False\nS -> 'V'[+aux] | 'V'[aux=?a] 'W'[aux=?a]")
    assert (grammar.terminals, find_faults(grammar)) == (
        ("V[+aux]", "W[+aux]", "V[-aux]", "W[-aux]"),
        [],
    )


def test_terminal_has_a_tag_and_a_constraint():
    grammar = compile_text(
        "%terminals PPER VVFIN\n%feature per 1 3\n"
        "S -> PPER[per=?p, num=?n] VVFIN[num=sg, per=?p] | 'KOUS'[form=weil]"
    )
    assert [[grammar.get_category(item) for item in rule.rhs] for rule in grammar.rules] == [
        [("PPER", (("per", "1"),)), ("VVFIN", (("num", "sg"), ("per", "1")))],
        [("PPER", (("per", "3"),)), ("VVFIN", (("num", "sg"), ("per", "3")))],
        [("KOUS", (("form", "weil"),))],
    ]


def test_undeclared_domain_is_the_mentioned_values():
    rules = list_rules("S -> 'A'[c=?c] 'B'[c=?c] | 'C'[c=nom] | 'D'[c=acc]")
    assert rules[:2] == ["S -> 'A[c=acc]' 'B[c=acc]'", "S -> 'A[c=nom]' 'B[c=nom]'"]


def test_probabilities_are_normalised_for_each_instance():
    text = """S -> N[n=?n] V[n=?n] [1.0]
    N[n=sg] -> 'she' [0.25] | 'he' [0.75]
    N[n=pl] -> 'we' [1.0]
    V[n=sg] -> 'is' [1.0]
    V[n=pl] -> 'are' [1.0]"""
    assert [rule.probability for rule in compile_text(text).rules] == [
        0.5,
        0.5,
        0.25,
        0.75,
        1,
        1,
        1,
    ]


def test_prior_prices_the_rules_as_written():
    grammar = compile_text("%feature f 1 2 3 4 5\nS -> 'A'[f=?x] 'B'[f=?x]")
    # The plain rule, the end of three feature lists, and two features with 1 and 2 possible values.
    expected = math.log(0.5**4 / 3**2) + math.log(0.5**3) + math.log(0.5**2 / 1 / 2)
    assert len(grammar.rules) == 5
    assert pcfg.compute_log_structure_prior(grammar.rules) == pytest.approx(expected)
    assert pcfg.compute_log_structure_prior(grammar.written_rules) == pytest.approx(expected)


def test_erase_gives_exactly_the_plain_rules():
    erased = compile_text("""%erase
    %terminals ART ADJA NN V
    S -> NP[case=nom, agr=[num=?n]] V[num=?n] (NP[case=acc] | NP[case=dat])*
    NP[case=?c] -> ART[case=?c]? ADJA[case=?c]* NN[case=?c]
    NP[case=gen] -> NN[+name]""")
    plain = compile_text("%terminals ART ADJA NN V\nS -> NP V NP*\nNP -> ART? ADJA* NN")
    assert (erased.rules, erased.helpers, erased.written) == (plain.rules, plain.helpers, None)
    assert find_faults(erased) == []


def test_erase_applies_to_its_file_and_includes_only(tmp_path):
    (tmp_path / "agreement.fcfg").write_text(AGREEMENT)
    (tmp_path / "plain.cfg").write_text('%include "agreement.fcfg"\n%erase NUM')
    (tmp_path / "main.cfg").write_text(
        "%include plain\nS -> X[f=1]\nX[f=1] -> 'one'\nX[f=2] -> 'two'"
    )
    grammar = load_grammar_file(tmp_path / "main.cfg")
    assert count_parses(grammar, [["she", "sing"], ["one"], ["two"]]) == [1, 1, 0]


@pytest.mark.parametrize(
    ("old", "new", "kind", "line"),
    [
        ("] V[NUM=?n]", "] V[NUN=?n]", "feature", 2),
        ("V[NUM=pl]", "V[NMU=pl]", "feature", 6),
        ("V[NUM=pl]", "V[num=pl]", "feature", 6),
        ("V[NUM=pl] -> 'sing'", "V[NUM=pll] -> 'sing'\n%feature NUM sg pl", "value", 6),
        ("V[NUM=pl]", "V[NUM=plural]", "clash", 6),
        ("] V[NUM=?n]", "] V[NUM=?m]", "variable", 2),
    ],
)
def test_check_finds_a_misspelling(old, new, kind, line):
    faults = find_faults(compile_text(AGREEMENT.replace(old, new)))
    assert (kind, line) in [(fault.kind, fault.line) for fault in faults]


def test_empty_language_compiles_and_is_reported():
    text = "S -> A[f=1]\nA[f=2] -> 'a'"
    assert count_text_parses(text, "a") == [0]
    assert {fault.kind for fault in find_faults(compile_text(text))} == {"clash"}


@pytest.mark.parametrize(
    ("text", "code", "word"),
    [
        (r"S[SEM=<\x.walk(x)>] -> 'a'", "feature-syntax", "semantics"),
        ("S -> A[SEM=<?f(?x)>, N=1]", "feature-syntax", "semantics"),
        ("S -> A[f=(1)[g=a], h->(1)]", "feature-syntax", "reentrance"),
        ("S -> A[f=1, f=2]", "feature-syntax", "twice"),
        ("S -> A[f=a|b]", "feature-syntax", "one value"),
        ("S -> A[f=1 g=2]", "feature-syntax", "cannot be read"),
        ("S -> A[f=1", "grammar-syntax", "features"),
        ("S -> 'A'[f=?x] 'B'[f=?x]", "undeclared-feature", "no known values"),
        ("S[n=[s=?n]] -> S[n=?n] 'a'\nS[n=0] -> 'a'", "limit-exceeded", "contain itself"),
        ("%erase cas\nS -> A[case=nom]", "unknown-feature", "cas"),
    ],
)
def test_invalid_features_name_the_cause(text, code, word):
    with pytest.raises(InputError) as error:
        compile_text(text)
    assert error.value.code == code
    assert word in str(error.value)


def test_instance_limit_names_the_largest_rule(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FEATURE_INSTANCES", 50)
    text = "%feature f 1 2 3 4\nS -> T\nT -> " + " ".join(f"'A'[f=?{v}]" for v in "xyzxyz")
    with pytest.raises(InputError) as error:
        compile_text(text)
    assert (error.value.code, error.value.line) == ("limit-exceeded", 3)
