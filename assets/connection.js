/* All that was entered lives in this page, so a request that finds no server can simply be sent again. */
const connection = {
  /** A request that fails this often while the server is otherwise well is what brings it down. */
  MOST_TRIES: 3,
  /** Signed out, or a proxy that found no server. */
  INTERRUPTED: [401, 502, 503, 504],
  SAFE: "What you entered is safe here.",
  fetchOnce: window.fetch.bind(window),
  waiting: null,
  /** Stays up until the user next acts, so that a request in the background cannot wipe it unread. */
  failure: "",

  async fetch(resource, options) {
    if (new URL(resource.url ?? resource, location.href).protocol !== location.protocol) {
      return connection.fetchOnce(resource, options);
    }
    for (let tries = 0; tries < connection.MOST_TRIES; tries++) {
      const response = await connection.attempt(resource, options);
      if (response) {
        if (response.status === 500) connection.failure = `The server failed at that. ${connection.SAFE}`;
        if (!connection.waiting) connection.say(connection.failure);
        return response;
      }
      await (connection.waiting ??= connection.regained().finally(() => (connection.waiting = null)));
    }
    connection.failure = `The server could not finish that, so it was not tried again. ${connection.SAFE}`;
    connection.say(connection.failure);
    return Response.json({ error: connection.failure, field: null }, { status: 503 });
  },

  /** The response, or null if the request should be sent again. */
  async attempt(resource, options) {
    try {
      const response = await connection.fetchOnce(resource.clone?.() ?? resource, options);
      if (connection.INTERRUPTED.includes(response.status)) return null;
      // The server may still die halfway through its answer. A stream of progress must not be held up.
      if (response.headers.get("Content-Type") === "application/json") await response.clone().arrayBuffer();
      return response;
    } catch (error) {
      if (options?.signal?.aborted) throw error;
      return null;
    }
  },

  /** Waits, however long it takes, until the server answers a request that holds nothing. */
  async regained() {
    let signedOut = false;
    for (let pause = 300; ; pause = Math.min(2 * pause, 3000)) {
      if (signedOut) connection.askToSignIn();
      else connection.say(`Lost contact with the server. ${connection.SAFE} Trying again…`);
      await new Promise((resume) => setTimeout(resume, pause));
      const probe = await connection.fetchOnce(page.prefix, { method: "HEAD", redirect: "manual" }).catch(() => null);
      if (probe?.ok) return;
      signedOut = probe?.status === 401 || probe?.type === "opaqueredirect";
    }
  },

  say: (text) => page.write("connection", text),

  /** In another tab, since leaving this one would forget the child. */
  askToSignIn() {
    const banner = document.getElementById("connection");
    if (!banner || banner.querySelector("a")) return;
    const link = Object.assign(document.createElement("a"), { href: page.prefix, target: "_blank", textContent: "Sign in again in a new tab" });
    link.style.color = "inherit";
    banner.replaceChildren(`You were signed out. ${connection.SAFE} `, link, ", then come back.");
  },
};

window.fetch = connection.fetch;
for (const act of ["click", "input", "drop"]) document.addEventListener(act, () => (connection.failure = ""), true);
