import "./failures.js";
import "./selection.js";

// A part of a page has the URL of the whole page. If it were cached, Back would show it alone.
document.addEventListener("htmx:config:request", ({ detail }) => {
  detail.ctx.request.cache = "no-store";
});

// A page that polls until it is redirected leaves the history, or Back would be sent forward again.
document.addEventListener("htmx:after:request", (event) => {
  const url = event.detail.ctx.response.headers.get("HX-Redirect");
  if (!url) return;
  event.preventDefault();
  location.replace(url);
});

// The clipboard needs HTTPS or loopback. Elsewhere the text is left selected.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy button")) return;
  const input = target.previousElementSibling;
  input.select();
  await navigator.clipboard?.writeText(input.value);
  target.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});
