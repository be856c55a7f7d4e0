from collections import Counter
from random import Random

import pytest
from support.front_end import resolved
from support.mutations import MODELS, mutated

from alloy_kernel.diagnostics import AlloyError


@pytest.mark.parametrize("model", MODELS, ids=["static", "temporal"])
def test_a_mutated_model_loads_or_gets_an_alloy_error(model):
    assert len(resolved(model).commands) >= 1
    random, outcomes = Random(6), Counter()
    for _ in range(300):
        text = mutated(model, random)
        try:
            resolved(text)
            outcomes["loads"] += 1
        except AlloyError as error:
            assert error.diagnostics and str(error), text
            outcomes[error.diagnostics[0].code] += 1
    assert {"loads", "syntax", "unknown-name", "not-a-formula"} <= set(outcomes)
