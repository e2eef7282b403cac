import random
import shutil
from functools import cache
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import pytest

# The vocabulary sizes put three corpora on each side of bigspa's type/token threshold.
VOCABULARY_SIZES = {
    "analytic1": 4, "analytic2": 6, "analytic3": 9,
    "synthetic1": 2000, "synthetic2": 3000, "synthetic3": 4000,
}  # fmt: skip


@cache
def generate_corpus_text(vocabulary_size):
    """Return 3,400 utterances of 3 words each, in alphabetical order."""
    generator = random.Random(0)
    words = [
        "".join(letters) for letters in islice(product(ascii_lowercase, repeat=3), vocabulary_size)
    ]
    return "".join(f"{' '.join(sorted(generator.sample(words, 3)))} .\n" for _ in range(3400))


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    """Run each test in a temporary copy of inputs/, with the corpora of VOCABULARY_SIZES added."""
    shutil.copytree(Path(__file__).parent / "inputs", tmp_path, dirs_exist_ok=True)
    for name, vocabulary_size in VOCABULARY_SIZES.items():
        (tmp_path / f"{name}.txt").write_text(
            generate_corpus_text(vocabulary_size), encoding="utf-8"
        )
    monkeypatch.chdir(tmp_path)
