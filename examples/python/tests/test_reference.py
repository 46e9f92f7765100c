"""Against the real ccc-coef."""

import inspect

import numpy as np
import pandas as pd
import pytest
from ccc.coef import ccc as reference
from ccc.sklearn.metrics import adjusted_rand_index as reference_ari
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from ccc_kokkos import adjusted_rand_index, ccc

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=120)
pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered in cast")


def assert_same(actual, expected):
    assert type(actual) is type(expected)
    if isinstance(expected, tuple):
        for ours, theirs in zip(actual, expected, strict=True):
            assert_same(ours, theirs)
    else:
        np.testing.assert_array_equal(actual, expected, strict=True)


@st.composite
def matrices(draw):
    shape = (draw(st.integers(2, 5)), draw(st.integers(4, 130)))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    odd = arrays(np.float64, shape, elements=st.floats(allow_nan=False))
    usual = [
        random.random(shape),
        random.integers(0, 6, shape) * 1.0,
        random.random(shape) * (random.random(shape) < 0.2),
    ]
    return draw(st.one_of(st.sampled_from(usual), odd))


# The reference orders a k list by hash, which ascends below 8.
k_lists = st.one_of(st.none(), st.integers(2, 20), st.lists(st.integers(2, 7), max_size=3).map(lambda k: [3, *k]))


@seeded
@given(matrices(), k_lists)
def test_values_winners_and_parts(values, k):
    assert_same(ccc(values, None, k, True), reference(values, None, k, True))
    assert_same(ccc(values[0], values[1], k, True), reference(values[0], values[1], k, True))


@seeded
@given(matrices(), st.integers(1, 40))
def test_frames_with_categories(values, categories):
    frame = pd.DataFrame(values.T)
    frame.insert(1, "text", [f"c{i * i % categories}" for i in range(len(frame))])
    frame["flag"] = values[0] > values[1]
    ours, our_winners, our_parts = ccc(frame, return_parts=True)
    theirs, their_winners, their_parts = reference(frame, return_parts=True)
    assert_same((ours, our_parts), (theirs, their_parts))
    # At 0 the reference may name a categorical's unused partition, which we never do.
    assert_same(our_winners[ours > 0], their_winners[ours > 0])
    assert all(
        our_parts[[x, y], winner, 0].min() != -1
        for x, y, winner in zip(*np.triu_indices(frame.shape[1], 1), our_winners, strict=True)
    )


@seeded
@given(st.integers(3, 300), st.integers(1, 30), st.integers(0, 2**32))
def test_adjusted_rand_index(objects, labels, seed):
    a, b = np.random.default_rng(seed).integers(0, labels, (2, objects))
    assert adjusted_rand_index(a, b) == reference_ari(a, b)
    assert adjusted_rand_index(a.astype(str), b * -0.5) == reference_ari(a, b)


def test_the_signature_begins_with_the_references():
    ours, theirs = (list(inspect.signature(function).parameters.values()) for function in (ccc, reference))
    assert [(p.name, p.default, p.kind) for p in ours[: len(theirs)]] == [(p.name, p.default, p.kind) for p in theirs]
    assert all(p.kind == p.KEYWORD_ONLY for p in ours[len(theirs) :])


@pytest.mark.parametrize("return_parts", [False, True])
@pytest.mark.parametrize("features", [2, 3])
def test_p_values_have_the_references_shapes(return_parts, features):
    values = np.arange(100.0) ** np.arange(1, features + 1)[:, None]
    options = {"pvalue_n_perms": 19, "return_parts": return_parts}
    assert_same(ccc(values, **options), reference(values, **options))


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ((np.zeros(2), np.zeros(2)), "too few objects"),
        ((np.zeros(5), np.zeros(5), [7]), "too few objects"),
        ((np.zeros(5),), "Wrong combination"),
        ((np.zeros((3, 5)), np.zeros(5)), "Wrong combination"),
        ((np.zeros(5), np.zeros(6)), "same size"),
    ],
)
def test_errors_keep_their_phrases(arguments, phrase):
    for function in (ccc, reference):
        with pytest.raises(ValueError, match=phrase):
            function(*arguments)
