// Gets an answer to the server. What is not yet acknowledged waits in the browser's storage, and is retried.

const TAB = crypto.getRandomValues(new Uint32Array(3)).join("");
const TOKEN = document.querySelector("[name=csrfmiddlewaretoken]").value;
const RETRY_MS = [500, 1000, 2000, 4000];
let sequence = 0;

export class Outbox {
  #waiting = null;
  #sending = false;
  #failures = 0;
  #timer;

  // `on` has state(text, failing) and reply(body, change).
  constructor({ url, revision, tab, text }, on) {
    Object.assign(this, { url, revision, on, key: `kpweb:${url}:${text.length}` });
    this.unsent = stored(() => JSON.parse(localStorage.getItem(this.key)));
    // If the server last heard from the tab that left this behind, nobody else has written since.
    if (this.unsent && this.unsent.tab !== tab) this.revision = this.unsent.revision;
  }

  get failing() {
    return this.#failures > 0;
  }

  // A newer change takes the place of one that waits.
  send(change) {
    this.#waiting = { ...change, tab: TAB, sequence: ++sequence };
    this.#keep();
    this.flush();
  }

  async flush() {
    if (this.#sending || !this.#waiting) return;
    clearTimeout(this.#timer);
    const change = this.#waiting;
    if (!this.failing) this.on.state("Saving…");
    this.#sending = true;
    const body = await this.#post(change).catch(() => null);
    this.#sending = false;
    if (!body || body.error) return this.#retry(body?.error.message);
    this.#failures = 0;
    if (body.saved) this.revision = body.saved.revision;
    if (body.theirs) this.#waiting = null; // the person decides first
    else if (this.#waiting === change) {
      this.#waiting = null;
      if (body.saved) stored(() => localStorage.removeItem(this.key));
    }
    if (!this.#waiting) this.on.state(body.saved ? "Saved" : "Not saved", !body.saved);
    // What was changed while a submission was under way is saved before the page moves on.
    if (this.#waiting && "next" in body) this.#waiting.action = change.action;
    else this.on.reply(body, change);
    this.flush();
  }

  async #post(change) {
    const body = JSON.stringify({ ...change, revision: this.revision });
    const response = await fetch(this.url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": TOKEN },
      body,
      keepalive: body.length < 16_000, // it then outlives the page, but may hold only 64 KB
      signal: AbortSignal.timeout(20_000),
    });
    return response.status < 500 || response.status === 503 ? response.json() : null;
  }

  #retry(cause = "no answer from the server.") {
    const what = this.#waiting.action === "save" ? "saved" : "sent";
    this.on.state(`Not ${what} yet: ${cause} Your work is kept here, and we keep trying.`, true);
    this.#keep();
    this.#timer = setTimeout(() => this.flush(), RETRY_MS[this.#failures++] ?? RETRY_MS.at(-1));
  }

  #keep() {
    stored(() => localStorage.setItem(this.key, JSON.stringify({ ...this.#waiting, revision: this.revision })));
  }
}

// A browser may forbid storage, or have no room. Saving to the server works all the same.
function stored(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
