"""Floors under the measured figures. The crawls are deterministic, so only a change moves them."""

from statistics import mean

import pytest

from benchmarks import sites
from benchmarks.simulation import simulate


def found(tasks, **more):
    return mean(simulate(task, **more).found for task in tasks)


def test_the_departments_wanted_pages_are_found(shared):
    assert found(sites.tasks("departments")) >= 0.75


@pytest.mark.slow
def test_the_encyclopedias_harvest_rate(shared):
    assert found(sites.tasks("given")) >= 0.64


@pytest.mark.slow
def test_a_model_finds_english_pages_for_a_topic_in_german(shared):
    tasks = [task for task in sites.tasks("given", "de") if task.name == "Mathematics"]
    assert found(tasks, model="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2") >= 0.45
