"""The cheaper order of the network's sums against the plain one."""

from dataclasses import replace

import pytest
import torch

from bioid_app.importing.examples import example_captions
from bioid_core.recognizer.blueprint import Blueprint
from bioid_core.recognizer.network import Network
from bioid_core.recognizer.quick import read_quickly


@pytest.mark.parametrize(
    "changes",
    [
        None,
        {"layers": 1, "article_pooling": False},
        {"layers": 3, "knowledge": "longest", "characters": "bilstm", "whole_word_width": 0},
    ],
)
def test_both_orders_give_the_same_states(pipeline, changes):
    featurizer, network = pipeline.recognizer.featurizer, pipeline.recognizer.network
    if changes:
        settings = featurizer.settings.model_copy(update=changes)
        featurizer = replace(featurizer, settings=settings, blueprint=Blueprint.of(settings))
        network = Network(featurizer).eval()
    inputs = featurizer([example_captions()[:6]]).tensors
    with torch.inference_mode():
        quick = read_quickly(network, inputs)
        plain = network._read(inputs)[: len(inputs["pool_of"])]
    assert plain.any()
    torch.testing.assert_close(quick, plain, atol=1e-4, rtol=0)
