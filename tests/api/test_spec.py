"""Requests generated from the OpenAPI spec, against the real server."""

import pytest
import schemathesis
from api_kit import Caller, fill_office
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
QUICK = settings(
    max_examples=12,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)


def make_real(case):
    """Few generated ids exist, and few generated texts are addresses."""
    if case.path_parameters:
        case.path_parameters["id"] = 1
    elif isinstance(case.body, dict) and "url" in case.body:
        case.body["url"] = "https://museum.example/"
    else:
        return False
    return True


def exercise(operation, mode, headers):
    """The statuses that came back. No worker runs, so no address that is made up here is ever fetched."""
    statuses = set()

    @QUICK
    @given(operation.as_strategy(generation_mode=mode))
    def run(case):
        statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)
        if make_real(case):
            statuses.add(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    run()
    return statuses


@pytest.mark.slow
def test_every_operation_answers_as_the_spec_says(office, app_url, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    fill_office(office)
    headers = {"Authorization": f"Bearer {Caller(office.admin).secret}"}
    schema = schemathesis.openapi.from_url(f"{app_url}/api/v1/openapi.json")
    operations = sorted((found.ok() for found in schema.get_all_operations()), key=lambda own: own.method == "delete")
    assert len(operations) >= 19
    for operation in operations:
        statuses = set().union(*(exercise(operation, mode, headers) for mode in GenerationMode))
        assert min(statuses) < 300, (operation.label, statuses)
