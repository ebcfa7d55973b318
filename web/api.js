// Calls to the gateway. The token is this tab's alone, and dies with the gateway that gave it.

const RETRY_MILLISECONDS = 1000;

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(name, body, signal) {
  const response = await fetch(`/console/api/${name}`, {
    method: body ? "POST" : "GET",
    headers: { "X-Scrim-Token": sessionStorage.getItem("token") ?? "" },
    body: body && JSON.stringify(body),
    signal,
    // Under the page's own policy, no-referrer, a browser may hide the Origin, which the gateway checks.
    referrerPolicy: "same-origin",
  }).catch(() => {
    throw new Error("the gateway does not answer");
  });
  if (!response.ok) {
    const refusal = await response.json().catch(() => null);
    throw new Refusal(response.status, refusal?.error?.message ?? `the gateway answered ${response.status}`);
  }
  return response;
}

export async function call(name, body) {
  return (await request(name, body)).json();
}

/** Gives a function like `call` that drops an answer, or a failure, once a later call has been made. */
export function latestOnly() {
  let latest;
  return (name, body) =>
    new Promise((resolve, reject) => {
      const mine = (latest = call(name, body));
      mine.then(
        (answer) => mine === latest && resolve(answer),
        (error) => mine === latest && reject(error),
      );
    });
}

export function ticketInAddress() {
  return new URLSearchParams(location.hash.slice(1)).get("ticket");
}

/** Trades the address's ticket, if it has one, for the token. False if the ticket was refused. */
export async function signIn() {
  const ticket = ticketInAddress();
  if (ticket === null) {
    return true;
  }
  history.replaceState(null, "", "/");
  try {
    sessionStorage.setItem("token", (await call("session", { ticket })).token);
    return true;
  } catch {
    return false;
  }
}

export function isSignedIn() {
  return sessionStorage.getItem("token") !== null;
}

async function readLines(response, onLine) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    lines.filter(Boolean).forEach(onLine);
  }
}

/** Holds the stream of news open, which makes requests wait for this page, until `signal` or the token is refused. */
export async function follow(onNews, onLost, signal) {
  for (;;) {
    try {
      await readLines(await request("news", undefined, signal), (line) => onNews(JSON.parse(line)));
    } catch (error) {
      if (error.status === 401) {
        sessionStorage.removeItem("token");
        return;
      }
    }
    if (signal.aborted) {
      return;
    }
    onLost();
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}
