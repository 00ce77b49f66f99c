"""The batched decoder and the loss against pytorch-crf."""

from collections import Counter
from itertools import product

import numpy as np
import pytest
import torch
from torchcrf import CRF

from bioid_core.recognizer import decoding
from bioid_core.recognizer.decoding import (
    ALLOWED,
    BEGIN,
    BLANK,
    END,
    OUTSIDE,
    SINGLE,
    TAG_COUNT,
    decode,
)
from bioid_core.recognizer.training.crf import Chain, crf_losses


def crf_with(transitions):
    crf = CRF(TAG_COUNT).double().requires_grad_(False)
    crf.transitions.copy_(torch.from_numpy(transitions))
    crf.start_transitions.zero_()
    crf.end_transitions.zero_()
    return crf


def runs_of(tags):
    firsts = [at for at, tag in enumerate(tags) if tag in (BEGIN, SINGLE)]
    return list(zip(firsts, (at for at, t in enumerate(tags) if t in (END, SINGLE)), strict=True))


@pytest.mark.parametrize("seed", range(3))
def test_viterbi_finds_the_same_paths(seed):
    chance = np.random.default_rng(seed)
    emissions, transitions = chance.normal(size=(30, 7, 5)), chance.normal(size=(5, 5))
    expected = crf_with(transitions).decode(
        torch.from_numpy(emissions), torch.ones(30, 7, dtype=torch.bool)
    )
    assert decoding.viterbi(emissions, transitions).T.tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_a_span_has_the_summed_probability_of_the_paths_through_it(seed):
    chance = np.random.default_rng(seed)
    scores, transitions = chance.normal(size=(5, 5)), chance.normal(size=(5, 5))
    paths = [(OUTSIDE, *tags, OUTSIDE) for tags in product(range(TAG_COUNT), repeat=5)]
    emissions = torch.from_numpy(np.vstack([BLANK, scores, BLANK]))[:, None]
    chances = crf_with(np.where(ALLOWED, transitions, -1e4))(
        emissions.expand(-1, len(paths), -1),
        torch.tensor(paths).T,
        torch.ones(7, len(paths), dtype=torch.bool),
        reduction="none",
    ).exp()
    expected = Counter()
    for path, probability in zip(paths, chances.tolist(), strict=True):
        if probability:
            expected.update(dict.fromkeys(runs_of(path[1:-1]), probability))

    runs = decode(scores, np.array([[-1, 0, 1, 2, 3, 4, -1]]), transitions)
    likely = {run: probability for run, probability in expected.items() if probability >= 0.05}
    assert {(run.first, run.last): run.probability for run in runs} == pytest.approx(likely)
    assert [run[:2] for run in runs if run.best] == runs_of(paths[chances.argmax()][1:-1])


def test_captions_that_share_a_row_do_not_change_each_other():
    chance = np.random.default_rng(0)
    scores, transitions = 30 * chance.normal(size=(400, 5)), chance.normal(size=(5, 5))
    apart = np.pad(np.arange(400).reshape(2, 200), ((0, 0), (1, 1)), constant_values=-1)
    one, other = (decode(scores, grid, transitions) for grid in (apart, apart.reshape(1, -1)))
    assert one
    assert np.array(one) == pytest.approx(np.array(other))


def test_the_loss_is_that_of_the_decoded_probability_and_skips_unlabelled_captions():
    torch.manual_seed(0)
    scores = torch.randn(5, 5).double().requires_grad_()
    transitions = torch.where(torch.from_numpy(ALLOWED), torch.randn(5, 5), -1e4).double()
    with torch.no_grad():
        scores[0, BEGIN] = scores[1, END] = 2
    tags, grid = torch.tensor([BEGIN, END, -1, -1, -1]), torch.tensor([[-1, 0, 1, -1, 2, 3, 4, -1]])
    other = Chain(torch.randn(5, 5).double(), torch.randn(5, 5).double(), torch.zeros(5).long())
    others, loss = crf_losses([other, Chain(scores, transitions.requires_grad_(), tags)], grid)
    assert others.item() == pytest.approx(crf_losses([other], grid).item())
    runs = decode(scores.detach().numpy(), grid.numpy(), transitions.detach().numpy())
    assert (-loss).exp().item() == pytest.approx({r[:2]: r.probability for r in runs}[0, 1])
    of_scores, of_transitions = torch.autograd.grad(loss, (scores, transitions))
    assert of_scores.any(1).tolist() == [True, True, False, False, False]
    assert of_transitions[BEGIN, END] < 0
