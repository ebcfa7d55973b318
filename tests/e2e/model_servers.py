"""Mocks of llama-server (build 9222) and vLLM (0.32), which run a small seeded network and fail as the real ones do.

Their settings are named for the real flags. vLLM's follows that project's `entrypoints/pooling/pooling/`,
`entrypoints/serve/middleware/authenticate.py` and `model_executor/layers/pooler/tokwise/heads.py`.
"""

import json
from functools import cache

import torch
from gateway.mock import Reply, Upstream
from networks import SMALL, hidden_states, reference_network

from bench import seeded

HEADS = seeded.head_tensors(SMALL["hidden_size"])


@cache
def network(seed):
    return reference_network(SMALL, seeded.backbone_tensors(SMALL, seed))


def as_reply(value, status=200):
    return Reply(json.dumps(value).encode(), status)


class ModelServer(Upstream):
    """Any attribute of the class can be set by keyword, or later. `spoil` changes a good reply's items in place."""

    causal = False
    context = 4096
    api_key = None
    seed = 0
    vocabulary = SMALL["vocab_size"]

    def __init__(self, **settings):
        assert all(hasattr(self, name) for name in settings)
        vars(self).update(settings)
        self.network = network(self.seed)
        super().__init__(self.respond)

    def spoil(self, items):
        pass

    def respond(self, request):
        if self.api_key and self.guards(request.path) and request.headers["Authorization"] != f"Bearer {self.api_key}":
            return as_reply({"error": "Unauthorized"}, 401)
        if (request.method, request.path) == ("GET", "/v1/models"):
            return as_reply({"object": "list", "data": [self.card()]})
        if (request.method, request.path) == ("POST", self.route):
            return self.compute(request)
        return as_reply({"detail": "Not Found"}, 404)

    def sequences(self, request):
        return request.json[self.input_key] if request.path == self.route else []

    def items(self, request, rows_of):
        states = (hidden_states(self.network, ids, self.causal) for ids in self.sequences(request))
        items = [{"index": i, self.rows_key: rows_of(hidden).tolist()} for i, hidden in enumerate(states)]
        self.spoil(items)
        return items

    def longest(self, request):
        return max(map(len, self.sequences(request)))

    def highest(self, request):
        return max(map(max, self.sequences(request)))


class LlamaServer(ModelServer):
    route, input_key, rows_key = "/embeddings", "content", "embedding"
    embeddings = True
    pooling = "none"
    ubatch = 4096
    meta = None

    def guards(self, path):
        return path != "/v1/models"

    def card(self):
        meta = {"n_vocab": self.vocabulary, "n_embd": SMALL["hidden_size"], "n_params": 6 * 10**8, "size": 12 * 10**8}
        return {"id": "backbone.gguf", "owned_by": "llamacpp", "meta": meta | (self.meta or {})}

    def compute(self, request):
        def error(status, kind, message):
            return as_reply({"error": {"code": status, "message": message, "type": kind}}, status)

        if not self.embeddings:
            return error(501, "not_supported_error", "This server does not support embeddings.")
        if self.highest(request) >= self.vocabulary:
            return error(400, "invalid_request_error", "Prompt contains invalid tokens")
        if self.longest(request) > self.ubatch:
            return error(500, "server_error", "input is too large to process. increase the physical batch size")
        if self.longest(request) > self.context:
            return error(400, "exceed_context_size_error", "input is larger than the max context size")
        return as_reply(self.items(request, self.pool))

    def pool(self, hidden):
        return hidden if self.pooling == "none" else torch.nn.functional.normalize(hidden.mean(0, keepdim=True))


class Vllm(ModelServer):
    route, input_key, rows_key = "/pooling", "input", "data"
    served_name = 'pii "masker" é'
    runner = "pooling"
    tasks = ("classify", "token_classify")
    activation = "softmax"
    obeys_use_activation = True

    def guards(self, path):
        return path.startswith("/v1")

    def card(self):
        return {"id": self.served_name, "object": "model", "owned_by": "vllm", "max_model_len": self.context}

    def compute(self, request):
        def error(status, param, message):
            kind = {400: "BadRequestError", 404: "NotFoundError"}[status]
            return as_reply({"error": {"message": message, "type": kind, "param": param, "code": status}}, status)

        asked = request.json
        assert request.headers["Content-Type"] == "application/json"
        assert "truncate_prompt_tokens" not in asked
        if self.runner != "pooling":
            return as_reply({"detail": "Not Found"}, 404)
        if asked["model"] != self.served_name:
            return error(404, None, f"The model `{asked['model']}` does not exist.")
        if asked["task"] not in self.tasks:
            return error(400, "task", f"Unsupported task: {asked['task']!r}")
        if self.longest(request) > self.context:
            return error(400, "input_tokens", f"This model's maximum context length is {self.context} tokens.")
        if self.highest(request) >= self.vocabulary:
            return error(400, None, f"Token id {self.highest(request)} is out of vocabulary")
        activates = asked.get("use_activation") is not False or not self.obeys_use_activation
        items = self.items(request, lambda hidden: self.classify(hidden, activates))
        return as_reply({"object": "list", "model": self.served_name, "data": items, "usage": {"prompt_tokens": 1}})

    def classify(self, hidden, activates):
        names = ("token_cls_head", "sensitivity_head")
        logits = torch.cat([hidden @ HEADS[f"{name}.weight"].T + HEADS[f"{name}.bias"] for name in names], 1)
        if not activates:
            return logits
        return logits.softmax(1) if self.activation == "softmax" else logits.sigmoid()
