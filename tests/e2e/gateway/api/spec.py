"""docs/openapi.yaml, and calls whose answers are checked against it."""

from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

from ..dialects import Request

ROOT = Path(__file__).parents[4]
SPEC = yaml.safe_load((ROOT / "docs/openapi.yaml").read_text())
OPERATIONS = {path: (method.upper(), item[method]) for path, item in SPEC["paths"].items() for method in item}
MODEL = "pii-masking-latest"


def resolved(node):
    if "$ref" not in node:
        return node
    _, section, group, name = node["$ref"].split("/")
    return SPEC[section][group][name]


def validator(schema):
    return Draft202012Validator(schema | {"components": SPEC["components"]})


def request_content(path):
    """The schema and the example of a route's body, or None if it takes none."""
    body = OPERATIONS[path][1].get("requestBody")
    return body and resolved(body)["content"]["application/json"]


def call(gateway, path, body=b"", headers=None, method=None):
    """With the token, unless `headers` says otherwise."""
    own_method, operation = OPERATIONS[path]
    headers = {"X-Scrim-Token": gateway.token} | (headers or {})
    sent = {name: value for name, value in headers.items() if value is not None}
    response = gateway.send(Request(path, body, sent, method or own_method))
    assert response.is_complete
    kind = response.headers.get_content_type()
    schema = resolved(operation["responses"][str(response.status)])["content"][kind]["schema"]
    validator(schema).validate(response.json if kind == "application/json" else response.body.decode())
    return response


def post(gateway, route, **fields):
    """The answer to a call that the file allows, and that must succeed."""
    validator(request_content(f"/v1/{route}")["schema"]).validate(fields)
    response = call(gateway, f"/v1/{route}", fields)
    assert response.status == 200, response.body
    return response.json
