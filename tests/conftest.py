"""Adds --shard, with which make runs one folder of tests in several processes. It works inside any Blender too."""

import itertools

import pytest


def pytest_addoption(parser):
    parser.addoption("--shard", default="1/1", metavar="K/N", help="run only the K-th of N shares of the tests")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    """Deals the tests out in turn, so that slow neighbours are spread over the shards."""
    shard, shard_count = map(int, config.getoption("shard").split("/"))
    turns = itertools.cycle(range(1, shard_count + 1))
    dealt = {}
    kept = []
    for item in items:
        group = item.path if item.get_closest_marker("together") else item.nodeid
        if group not in dealt:
            dealt[group] = next(turns)
        if dealt[group] == shard:
            kept.append(item)
    items[:] = kept
