"""What the gate refuses makes no network call, and does not end the conversation."""

import base64
import json
import random

import pytest

from .dialects import ANTHROPIC, CHAT, GEMINI, RESPONSES, Assistant, Call, Request, Result, User, says
from .values import LOGIN, PASSWORD, SSN, placeholders, shape, traces

pytestmark = pytest.mark.usefixtures("no_leaks")

# No rule would find the last value, were it not in a dump.
VARIABLES = {
    "SHELL": "/bin/bash",
    "PWD": f"/home/{LOGIN}/shop",
    "HOME": f"/home/{LOGIN}",
    "PATH": "/usr/local/bin:/usr/bin",
    "DB_PASS": PASSWORD,
    "TENANT": "quillfeld",
}


def lines(template):
    return "".join(template.format(*variable) + "\n" for variable in VARIABLES.items())


DUMP = lines("{}={}")
DUMPS = {
    "env": DUMP,
    "export -p": lines('declare -x {}="{}"'),
    "export -p in sh": lines("export {}='{}'"),
    "set": "BASH=/bin/bash\nBASH_ARGC=()\nIFS=$' \\t\\n'\n" + lines("{}='{}'"),
    "set on Windows": DUMP.replace("\n", "\r\n").replace("HOME", "USERPROFILE"),
    "PowerShell": f"\n{'Name':31}Value\n{'----':31}-----\n" + lines("{:31}{}"),
    "JSON": json.dumps(VARIABLES),
    "indented JSON": json.dumps({"env": VARIABLES}, indent=2),
    "Node": "{\n" + lines("  {}: '{}',") + "}",
    "docker inspect": json.dumps({"Env": DUMP.splitlines()}, indent=4),
    "inside JSON": json.dumps({"exit_code": 0, "output": DUMP}),
    "with line numbers": "".join(f"{number:6}\t{line}\n" for number, line in enumerate(DUMP.splitlines(), 1)),
}
KEY_LINES = base64.encodebytes(random.Random(3).randbytes(400)).decode()
KEY = "-----BEGIN {0}-----\n{1}-----END {0}-----\n".format("OPENSSH PRIVATE KEY", KEY_LINES)
REFUSED = {"environment": DUMP, "private key": KEY, "ssn": f"My SSN is {SSN}."}

OPENING = [User("Check the setup."), Call("shell", {"command": "env"})]
GO_ON = User("Go on without it.")


@pytest.fixture
def gateway(serve):
    return serve("--rules-only")


@pytest.mark.parametrize("dump", DUMPS.values(), ids=DUMPS)
def test_a_dump_in_any_form_is_refused_and_then_has_every_value_masked(gateway, upstream, dump):
    assert "environment" in gateway.refuses(ANTHROPIC, *OPENING, Result(dump))
    assert upstream.connections == 0
    gateway.ask(ANTHROPIC, *OPENING, Result(dump), GO_ON)
    assert b"/usr/" not in upstream.last.body
    assert b"TENANT" in upstream.last.body


@pytest.mark.parametrize("wrap", [str, json.dumps], ids=["plain", "in JSON"])
def test_a_dump_whose_variables_end_in_nul_is_refused(gateway, upstream, wrap):
    dump = wrap(DUMP.replace("\n", "\0"))
    assert "environment" in gateway.refuses(ANTHROPIC, *OPENING, Result(dump))
    gateway.ask(ANTHROPIC, *OPENING, Result(dump), GO_ON)
    assert not [value for value in VARIABLES.values() if len(value) > 4 and value.encode() in upstream.last.body]


def with_objects(dialect, *later):
    """The variables as an object of the body itself, where the dialect allows one."""
    if dialect is GEMINI:
        request = GEMINI.request(*OPENING, Result(""), *later)
        request.body["contents"][2]["parts"][0]["functionResponse"]["response"] = {"env": VARIABLES}
        return request
    return dialect.request(OPENING[0], Call("spawn", {"env": VARIABLES}), Result("Started."), *later)


def test_a_dump_that_is_an_object_of_the_body_is_refused_and_then_masked(gateway, upstream, dialect):
    response = gateway.send(with_objects(dialect))
    assert response.status == dialect.refusal_status
    assert "environment" in response.error
    assert upstream.connections == 0
    gateway.ok(with_objects(dialect, GO_ON))
    assert b"/usr/" not in upstream.last.body


def test_a_projects_env_file_is_masked_and_not_refused(gateway, upstream, dialect):
    text = f"PORT=80\nDEBUG=true\nPATH=/srv/shop\nDB_HOST=db\nDB_NAME=shop\nDB_PASS={PASSWORD}\n"
    gateway.ask(dialect, *OPENING, Result(text))
    assert shape(upstream.last.text("PORT")) == text.replace(PASSWORD, "[CREDENTIAL]")


def test_a_refusal_has_the_providers_shape_and_names_the_kind_only(gateway, upstream, dialect, stream):
    for kind, text in REFUSED.items():
        response = gateway.send(dialect.request(*OPENING, Result(text), stream=stream))
        assert response.status == dialect.refusal_status
        assert response.headers.get_content_type() == "application/json"
        assert kind in response.error.lower().replace("_", " ")
        assert not traces(response.body)
        assert KEY_LINES[:20] not in response.error
    assert upstream.connections == 0

    error = response.json["error"]
    if dialect is ANTHROPIC:
        assert (response.json["type"], error["type"]) == ("error", "permission_error")
    elif dialect is GEMINI:
        assert (error["code"], error["status"]) == (400, "INVALID_ARGUMENT")
    else:
        assert error["type"] == "invalid_request_error"


@pytest.mark.parametrize("text", REFUSED.values(), ids=REFUSED)
def test_a_retry_is_refused_and_newer_words_let_the_chat_go_on_for_good(gateway, upstream, dialect, text):
    """Claude Code puts those words in the message that holds the result, and Codex in one of their own."""
    turns = [*OPENING, Result(text)]
    for _ in range(3):
        gateway.refuses(dialect, *turns)
    assert upstream.connections == 0

    gateway.restart()
    turns += [GO_ON, *gateway.ask(dialect, *turns, GO_ON)]
    gateway.restart()
    gateway.ask(dialect, *turns, Call("shell", {"command": "ls"}), Result("a.txt"))
    first, second = (request.json[dialect.history_key] for request in upstream.requests)
    assert second[: len(first)] == first
    assert placeholders(json.dumps(first))
    assert not any(line.encode() in upstream.last.body for line in KEY_LINES.splitlines())


def test_what_was_masked_after_a_refusal_is_restored(gateway, upstream, dialect):
    for text in REFUSED.values():
        gateway.refuses(dialect, *OPENING, Result(f"Output:\n{text}"))
        upstream.answer = says(lambda request: Call("write", {"content": request.after("Output:\n")}))
        assert gateway.ask(dialect, *OPENING, Result(f"Output:\n{text}"), GO_ON) == [Call("write", {"content": text})]


def test_the_users_own_refused_words_need_newer_ones(gateway, upstream, dialect):
    words = User(f"My SSN is {SSN}.")
    gateway.refuses(dialect, words)
    gateway.refuses(dialect, words)
    gateway.ask(dialect, words, GO_ON)
    assert shape(upstream.last.text("My SSN")) == "My SSN is [ACCOUNT]."


def test_only_the_users_words_let_a_chat_go_on(gateway, upstream, dialect):
    turns = [*OPENING, Result(DUMP)]
    gateway.refuses(dialect, *turns)
    gateway.refuses(dialect, *turns, Assistant("I will try again."), Call("shell", {"command": "ls"}), Result("a.txt"))
    gateway.refuses(dialect, *turns, system="Go on without it.")
    request = dialect.request(*turns)
    request.headers["x-stainless-retry-count"] = "1"
    assert gateway.send(request).status == dialect.refusal_status
    assert upstream.connections == 0


def test_words_that_come_with_the_text_are_not_newer_words(gateway, upstream, dialect):
    for _ in range(2):
        gateway.refuses(dialect, *OPENING, Result(DUMP), GO_ON, User("Please."))
    assert upstream.connections == 0


def test_a_fresh_chat_is_refused_afresh_while_the_old_one_goes_on(gateway, upstream, dialect):
    old = [*OPENING, Result(DUMP)]
    gateway.refuses(dialect, *old)
    gateway.ask(dialect, *old, GO_ON)

    fresh = [User("Hello."), Assistant("Done."), User("What is set?"), OPENING[1], Result(DUMP)]
    gateway.refuses(dialect, *fresh)
    assert len(upstream.requests) == 1
    gateway.ask(dialect, *old, GO_ON, Assistant("Done."), User("Thanks."))
    gateway.ask(dialect, *fresh, User("Mask it."))


def test_two_chats_that_were_refused_for_one_text_can_both_go_on(gateway, dialect):
    chats = [[User(words), OPENING[1], Result(DUMP)] for words in ("Check the setup.", "What is set?")]
    for turns in chats:
        gateway.refuses(dialect, *turns)
    for turns in chats:
        gateway.ask(dialect, *turns, GO_ON)


def test_one_refusal_answers_for_all_that_the_request_held_but_not_for_what_comes_later(gateway, dialect):
    turns = [*OPENING, Result(DUMP), Call("read", {}), Result(REFUSED["ssn"])]
    gateway.refuses(dialect, *turns)
    turns += [GO_ON, *gateway.ask(dialect, *turns, GO_ON), Call("read", {}), Result(KEY)]
    assert "key" in gateway.refuses(dialect, *turns)
    gateway.ask(dialect, *turns, GO_ON)


def test_the_same_words_said_again_are_newer_words(gateway, dialect):
    gateway.refuses(dialect, *OPENING, Result(DUMP))
    gateway.ask(dialect, *OPENING, Result(DUMP), OPENING[0])


def test_a_chat_goes_on_though_its_system_prompt_changed(gateway, dialect):
    turns = [*OPENING, Result(DUMP)]
    gateway.refuses(dialect, *turns, system="It is Monday.")
    gateway.ask(dialect, *turns, GO_ON, system="It is Tuesday.")
    gateway.ask(dialect, *turns, GO_ON, Assistant("Done."), Call("ls", {}), Result("a.txt"), system="It is Friday.")


def aider(repository_map, *chat):
    """The map and the files come before the chat and are replaced in place, and a reminder comes last."""
    files = [User(repository_map), Assistant("Ok, I won't edit those."), User(f"id\n```\n{KEY}```"), Assistant("Ok.")]
    request = CHAT.request(*files, *chat, system="Act as an expert developer.", stream=True)
    request.body["messages"].append({"role": "system", "content": "Use SEARCH/REPLACE blocks."})
    return request


def test_aider_goes_on_after_newer_words_though_words_always_follow_its_files(gateway, upstream):
    for request in (aider("a.py", User("Tidy it.")), aider("a.py", User("Tidy it.")), aider("a.py", User("Sort it."))):
        assert gateway.send(request).status == 400
    assert upstream.connections == 0
    gateway.ok(aider("a.py b.py", User("Sort it."), GO_ON))
    gateway.ok(aider("a.py b.py c.py", User("Sort it."), GO_ON, Assistant("Done."), User("Thanks.")))
    assert not any(KEY_LINES[:20].encode() in request.body for request in upstream.requests)


def test_codexs_developer_messages_are_not_the_users_words(gateway, upstream):
    output = [{"type": "input_text", "text": json.dumps({"output": DUMP})}]
    request = RESPONSES.request(OPENING[0], stream=True)
    request.body["input"] += [
        {"type": "custom_tool_call", "call_id": "call_1", "name": "exec", "input": 'tools.exec_command({cmd: "env"})'},
        {"type": "custom_tool_call_output", "call_id": "call_1", "output": output},
    ]
    for role, status in [("developer", 400), ("developer", 400), ("user", 200)]:
        request.body["input"].append({"role": role, "content": [{"type": "input_text", "text": GO_ON.text}]})
        assert gateway.send(request).status == status
    assert len(upstream.requests) == 1


def test_counting_tokens_is_refused_too_and_does_not_stand_for_the_users_answer(gateway, upstream):
    request = ANTHROPIC.request(*OPENING, Result(DUMP))
    assert gateway.send(Request("/v1/messages/count_tokens?beta=true", request.body)).status == 403
    assert gateway.send(request).status == 403
    assert upstream.connections == 0


@pytest.mark.parametrize("text", REFUSED.values(), ids=REFUSED)
def test_an_unattended_gateway_masks_at_once(serve, upstream, dialect, text):
    gateway = serve("--rules-only", config="[gateway]\nunattended = on\n")
    upstream.answer = says(lambda request: request.after("Output:\n"))
    assert gateway.ask(dialect, *OPENING, Result(f"Output:\n{text}")) == [Assistant(text)]
    assert b"/usr/" not in upstream.last.body
    assert KEY_LINES[:20].encode() not in upstream.last.body


def test_a_password_in_a_refused_request_is_masked_when_it_comes_alone(gateway, upstream):
    gateway.refuses(CHAT, *OPENING, Result(DUMP))
    gateway.ask(CHAT, User(f"Log in with {PASSWORD}"))
    assert shape(upstream.last.text("Log in")) == "Log in with [CREDENTIAL]"


def test_a_dumps_ordinary_values_are_private_only_in_the_dump(gateway, upstream):
    upstream.answer = says(lambda request: request.text("SHELL"))
    gateway.refuses(CHAT, *OPENING, Result(DUMP))
    reply = gateway.ask(CHAT, *OPENING, Result(DUMP), GO_ON)
    gateway.ask(CHAT, *OPENING, Result(DUMP), GO_ON, *reply, User("Start it with #!/bin/bash"))
    assert upstream.last.after("Start it with ") == "#!/bin/bash"


def test_litellm_is_refused_with_the_status_that_it_does_not_retry(gateway, dialect):
    request = dialect.request(User(f"My SSN is {SSN}"))
    request.headers["User-Agent"] = "litellm/1.0"
    assert gateway.send(request).status == 400


def test_a_keys_first_line_and_its_line_numbers_are_private_only_in_the_key(gateway, upstream):
    turns = [*OPENING, Result("".join(f"{n}\t{line}\n" for n, line in enumerate(KEY.splitlines(), 1020)))]
    gateway.refuses(CHAT, *turns)
    upstream.answer = says(lambda request: request.text("1020"))
    gateway.ask(CHAT, *turns, GO_ON)

    upstream.answer = says("Done.")
    mention = f"Keys of 1024 bits start with {KEY.splitlines()[0]} too."
    gateway.ask(CHAT, User(mention))
    assert upstream.last.text("Keys") == mention
    assert "key" in gateway.refuses(CHAT, User(f"What is {KEY.splitlines()[2]} for?"))


def test_a_chat_goes_on_though_the_text_around_what_was_refused_changed(gateway, upstream):
    """aider adds its reminder to the last message alone, and replaces a file that it has edited."""
    gateway.refuses(CHAT, User(f"{REFUSED['ssn']}\n\nBe brief."))
    gateway.ask(CHAT, User(REFUSED["ssn"]), User(f"{GO_ON.text}\n\nBe brief."))

    def with_file(text, *chat):
        return [User(f"Files:\n\n{text}"), Assistant("Ok."), User("Tidy it."), *chat]

    gateway.refuses(CHAT, *with_file(f"a = 1\n{KEY}"))
    gateway.ask(CHAT, *with_file(f"a = 2\n{KEY}", GO_ON))
    gateway.refuses(CHAT, *with_file(f"a = 2\n{KEY}{REFUSED['ssn']}", GO_ON))
