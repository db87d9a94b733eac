import pytest


@pytest.fixture(scope="session")
def configs(cases):
    return {case["problem"]: case["config"] for case in cases("models")}
