"""The smallest agent on each provider's SDK: `python sdk_agent.py chat|responses|anthropic|gemini stream|whole PROMPT`.

It names no base URL, as a program that knows nothing of Scrim would not.
"""

import inspect
import json
import sys
from pathlib import Path

MODEL = "cloud-model"
MAX_TURNS = 4


def read_file(path: str) -> str:
    return Path(path).read_text()


def replace_in_file(path: str, old: str, new: str) -> str:
    text = read_file(path)
    assert old in text
    Path(path).write_text(text.replace(old, new))
    return "Replaced."


TOOLS = {tool.__name__: tool for tool in (read_file, replace_in_file)}
SCHEMAS = {
    name: {"type": "object", "properties": {key: {"type": "string"} for key in inspect.signature(tool).parameters}}
    for name, tool in TOOLS.items()
}

# Each of these takes one turn, and adds it to `history` with the results of its calls. It returns those calls.


def chat(history, stream):
    from openai import OpenAI

    completions = OpenAI().chat.completions
    tools = [
        {"type": "function", "function": {"name": name, "parameters": schema, "strict": True}}
        for name, schema in SCHEMAS.items()
    ]
    request = {"model": MODEL, "messages": history, "tools": tools}
    if stream:
        with completions.stream(**request) as events:
            message = events.get_final_completion().choices[0].message
    else:
        message = completions.create(**request).choices[0].message
    history.append(message.to_dict())
    for call in message.tool_calls or []:
        result = TOOLS[call.function.name](**json.loads(call.function.arguments))
        history.append({"role": "tool", "tool_call_id": call.id, "content": result})
    return message.tool_calls


def responses(history, stream):
    from openai import OpenAI

    api = OpenAI().responses
    tools = [{"type": "function", "name": name, "parameters": schema} for name, schema in SCHEMAS.items()]
    request = {"model": MODEL, "input": history, "tools": tools}
    if stream:
        with api.stream(**request) as events:
            output = events.get_final_response().output
    else:
        output = api.create(**request).output
    history += [item.to_dict() for item in output]
    calls = [item for item in output if item.type == "function_call"]
    for call in calls:
        result = TOOLS[call.name](**json.loads(call.arguments))
        history.append({"type": "function_call_output", "call_id": call.call_id, "output": result})
    return calls


def anthropic(history, stream):
    from anthropic import Anthropic

    messages = Anthropic().messages
    tools = [{"name": name, "input_schema": schema} for name, schema in SCHEMAS.items()]
    request = {"model": MODEL, "max_tokens": 1024, "messages": history, "tools": tools}
    if stream:
        with messages.stream(**request) as events:
            content = events.get_final_message().content
    else:
        content = messages.create(**request).content
    calls = [block for block in content if block.type == "tool_use"]
    results = [{"type": "tool_result", "tool_use_id": c.id, "content": TOOLS[c.name](**c.input)} for c in calls]
    history += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
    return calls


def gemini(history, stream):
    from google.genai import Client

    declarations = [{"name": name, "parameters_json_schema": schema} for name, schema in SCHEMAS.items()]
    request = {"model": MODEL, "contents": history, "config": {"tools": [{"function_declarations": declarations}]}}
    with Client() as client:
        models = client.models
        chunks = models.generate_content_stream(**request) if stream else [models.generate_content(**request)]
        parts = [part for chunk in chunks for part in chunk.parts]
    calls = [part.function_call for part in parts if part.function_call]
    results = [{"function_response": {"name": c.name, "response": {"output": TOOLS[c.name](**c.args)}}} for c in calls]
    history += [{"role": "model", "parts": parts}, {"role": "user", "parts": results}]
    return calls


def main(dialect, mode, prompt):
    take_turn = {turn.__name__: turn for turn in (chat, responses, anthropic, gemini)}[dialect]
    history = [{"role": "user"} | ({"parts": [{"text": prompt}]} if take_turn is gemini else {"content": prompt})]
    for _ in range(MAX_TURNS):
        if not take_turn(history, mode == "stream"):
            return
    sys.exit("the model never stopped calling tools")


if __name__ == "__main__":
    main(*sys.argv[1:])
