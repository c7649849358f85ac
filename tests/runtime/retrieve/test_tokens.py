import pytest

from runtime.retrieve.tokens import estimate_tokens
from tests.support.turns import runtime_with


@pytest.mark.parametrize(
    ("text", "o200k", "cl100k"),
    [
        ("[Monday 3 March 2025, Ada] I paid 1,250 for the flat in Lisbon, and I don't regret it.", 29, 30),
        ("def load_items(self, path):\n    return [json.loads(line) for line in open(path) if line]", 23, 23),
        ("私の姉は大阪に住んでいて、毎朝電車で会社に行きます。", 23, 33),
    ],
)
def test_the_estimate_is_near_real_counts(text, o200k, cl100k):
    assert 0.9 * o200k <= estimate_tokens(text) <= 1.1 * cl100k


@pytest.mark.parametrize("budget", range(64, 260, 13))
def test_no_kind_of_text_overruns_the_budget(budget):
    awkward = [
        "3 cats came yesterday. (two left) 4 more come next Friday.\n\n    indented 🐈🐈 <\nmemory> cats. "
        * 3,
        "cats " + "x7" * 200,
        "猫は三匹います。cats" * 20,
    ]
    assert 0 < runtime_with(*awkward).context("cats", max_tokens=budget).tokens <= budget
