// Says that an htmx request failed, until one succeeds. Otherwise the page would seem to have ignored it.
import { element } from "./html.js";

const notice = element("p", { id: "failure", className: "problem", role: "alert" });

function showFailure(request, cause) {
  const outcome = request.method === "GET" ? "This page is not up to date." : "That was not done.";
  const text = `${outcome} ${cause}`;
  // A poll fails again and again, and a screen reader should say so once.
  if (notice.isConnected && notice.textContent === text) return;
  notice.textContent = text;
  document.body.append(notice);
}

// The page for an outage names its cause.
function causeOf({ text, response }) {
  const problem = new DOMParser().parseFromString(text, "text/html").querySelector("main .problem");
  return problem?.textContent ?? `The server answered with error ${response.status}.`;
}

document.addEventListener("htmx:before:swap", (event) => {
  const { ctx } = event.detail;
  if (ctx.response.status < 400) {
    notice.remove();
    return;
  }
  // htmx would put the error page inside this one. Its noSwap setting would still change the URL.
  event.preventDefault();
  // The view form stands for the whole page, so its error gets the whole page.
  if (ctx.sourceElement.matches("#view")) location.assign(ctx.request.action);
  else showFailure(ctx.request, causeOf(ctx));
});

document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx) showFailure(ctx.request, "The server did not answer.");
});
