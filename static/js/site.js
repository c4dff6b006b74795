import "./selection.js";

// htmx drops an answer that is an error, and the page would seem to have ignored the change.
document.addEventListener("htmx:responseError", ({ detail }) => {
  if (detail.elt.id === "view") location.assign(detail.pathInfo.finalRequestPath);
});

// The clipboard needs HTTPS or loopback. Elsewhere the text is left selected.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy button")) return;
  const input = target.previousElementSibling;
  input.select();
  await navigator.clipboard?.writeText(input.value);
  target.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});
