// A form that only changes the view is sent as soon as one of its controls changes.
document.addEventListener("change", ({ target }) => {
  if (!target.form?.hasAttribute("data-submit-on-change")) return;
  sessionStorage.setItem("focus", target.id);
  target.form.requestSubmit();
});

// The page has then reloaded, and someone at the keyboard should be where they were.
document.getElementById(sessionStorage.getItem("focus"))?.focus();
sessionStorage.removeItem("focus");

// The clipboard needs HTTPS or loopback. Elsewhere the text is left selected.
document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy button")) return;
  const input = target.previousElementSibling;
  input.select();
  await navigator.clipboard?.writeText(input.value);
  target.textContent = navigator.clipboard ? "Copied" : "Press Ctrl+C";
});

// Pointing at a phrase in a list shows its places in the text; a click keeps them shown.
let pressed = null;

function pointAt(button) {
  for (const mark of document.querySelectorAll("mark.pointed")) mark.classList.remove("pointed");
  const marks = button ? document.querySelectorAll(`mark[data-marks~="${button.dataset.mark}"]`) : [];
  for (const mark of marks) mark.classList.add("pointed");
  return marks[0];
}

for (const name of ["mouseover", "focusin"]) {
  document.addEventListener(name, ({ target }) => pointAt(target.closest("button[data-mark]") ?? pressed));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-mark]");
  if (!button) return;
  pressed?.removeAttribute("aria-pressed");
  pressed = pressed === button ? null : button;
  pressed?.setAttribute("aria-pressed", "true");
  pointAt(pressed)?.scrollIntoView({ block: "nearest" });
});
