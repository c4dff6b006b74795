// A form that only changes the view is sent as soon as one of its controls changes.
document.addEventListener("change", ({ target }) => {
  if (!target.form?.hasAttribute("data-submit-on-change")) return;
  sessionStorage.setItem("focus", target.id);
  target.form.requestSubmit();
});

// The page has then reloaded, and someone at the keyboard should be where they were.
document.getElementById(sessionStorage.getItem("focus"))?.focus();
sessionStorage.removeItem("focus");

// Pointing at a phrase in a list shows its places in the text; a click keeps them shown.
let pressed = null;

function pointAt(button) {
  for (const mark of document.querySelectorAll("mark.pointed")) mark.classList.remove("pointed");
  const marks = button ? document.querySelectorAll(`mark[data-marks~="${button.dataset.mark}"]`) : [];
  for (const mark of marks) mark.classList.add("pointed");
  return marks[0];
}

for (const button of document.querySelectorAll("button[data-mark]")) {
  for (const event of ["mouseenter", "focus"]) button.addEventListener(event, () => pointAt(button));
  for (const event of ["mouseleave", "blur"]) button.addEventListener(event, () => pointAt(pressed));
  button.addEventListener("click", () => {
    pressed?.removeAttribute("aria-pressed");
    pressed = pressed === button ? null : button;
    pressed?.setAttribute("aria-pressed", "true");
    pointAt(pressed)?.scrollIntoView({ block: "nearest" });
  });
}
