/* All that was entered lives in this page, so a request that finds no server can simply be sent again. */
{
  const fetchOnce = window.fetch.bind(window);
  const GATEWAY_ERRORS = [502, 503, 504];

  window.fetch = async (resource, options) => {
    for (let attempt = 0; ; attempt++) {
      try {
        const response = await fetchOnce(resource, options);
        if (!GATEWAY_ERRORS.includes(response.status)) {
          await response.clone().arrayBuffer(); // The server may still die halfway through its answer.
          if (attempt) page.write("connection", "");
          return response;
        }
      } catch (error) {
        if (error.name === "AbortError") throw error;
      }
      page.write("connection", "Lost contact with the server. What you entered is safe here. Trying again…");
      await new Promise((resume) => setTimeout(resume, Math.min(300 * 2 ** attempt, 3000)));
    }
  };
}
