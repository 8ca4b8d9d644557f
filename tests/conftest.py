import pytest
from hypothesis import settings

from experiments.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys):
    """Run a command in this process, and return its status, output and messages."""

    def call(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return call
