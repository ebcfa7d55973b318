"""The providers' Python SDKs read and edit a file through `scrim run`."""

import sys
from pathlib import Path

from .model import Model
from .project import PROMPT


def test_sdk_edits_a_file_that_the_model_sees_masked(does_the_job, project, upstream, decoy, dialect, stream):
    project.env |= {"HTTP_PROXY": decoy.url, "http_proxy": decoy.url, "GOOGLE_GENAI_USE_VERTEXAI": "true"}
    upstream.answer = Model()
    agent = Path(__file__).with_name("sdk_agent.py")
    does_the_job(sys.executable, "-I", agent, dialect.name, "stream" if stream else "whole", PROMPT)
    assert [dialect.is_stream(request) for request in upstream.requests] == [stream] * 3
