#!/bin/sh
# Usage: agents.sh PYTHON FOLDER
# Installs the coding agents that docs/agents.md names afresh (some 1.5 GB), with a link to each in FOLDER/bin.
set -eu

python=$1
mkdir -p "$2/bin"
folder=$(cd "$2" && pwd)

install() {
    name=$1
    shift
    "$python" -m venv --clear "$folder/$name"
    "$folder/$name/bin/python" -m pip install --quiet --disable-pip-version-check "$@"
}

# The makers' packages hold these two as whole programs.
install bundled --no-deps claude-agent-sdk==0.2.205 openai-codex-cli-bin==0.169.0
install aider aider-chat==0.86.2
ln -sf "$folder"/bundled/lib/python*/site-packages/claude_agent_sdk/_bundled/claude \
    "$folder"/bundled/lib/python*/site-packages/codex_cli_bin/bin/codex "$folder/aider/bin/aider" "$folder/bin"
