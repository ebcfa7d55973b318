# Scrim in front of vLLM, on an NVIDIA GPU. From the repository's root:
#   docker compose -f compose.yaml -f packaging/compose.vllm.yaml up -d
# The model has a volume of its own, so that vLLM sees neither the vaults nor the token.
services:
  # Downloads the model once, and links `current` to its folder.
  pull:
    build:
      context: .
      dockerfile: packaging/Dockerfile
    entrypoint: [sh, -euc]
    command:
      - |
        cd "$$SCRIM_HOME"
        [ ! -e current ] || exit 0
        folder=$$(scrim pull --layout vllm)
        ln -sfn "pulled/$${folder##*/}" current
    environment: [HF_ENDPOINT, HF_TOKEN]
    volumes:
      - model:/var/lib/scrim
    healthcheck:
      disable: true

  vllm:
    image: ${VLLM_IMAGE:-vllm/vllm-openai:v0.32.0}
    entrypoint: [vllm, serve]
    command:
      - /model/current
      - --served-model-name=pii-masker
      - --runner=pooling
      - --enforce-eager
      - --max-model-len=4096
      - '--pooler-config={"use_activation": false}'
      - --host=0.0.0.0
      - --port=8003
    environment:
      HF_HUB_OFFLINE: "1"
      VLLM_NO_USAGE_STATS: "1"
    ports:
      - 127.0.0.1:8003:8003
    volumes:
      - model:/model:ro
    shm_size: 1gb
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - >-
          import http.client as h; c = h.HTTPConnection("127.0.0.1", 8003); c.request("GET", "/health");
          assert c.getresponse().status == 200
      interval: 10s
      timeout: 5s
      start_period: 15m
    restart: unless-stopped
    depends_on:
      pull:
        condition: service_completed_successfully

  scrim:
    command: [serve, --bind=0.0.0.0, "--model=http://vllm:8003", --allow-remote, --model-files=/model/current]
    volumes:
      - model:/model:ro
    depends_on:
      vllm:
        condition: service_healthy

volumes:
  model:
