// Time on task: it runs while the page is in view and someone has lately been at it.

const IDLE_MS = 120_000;
let total = 0;
let last = performance.now();
let visible = !document.hidden;

function tick() {
  const now = performance.now();
  if (visible) total += Math.min(now - last, IDLE_MS);
  [last, visible] = [now, !document.hidden];
}

for (const name of ["pointermove", "pointerdown", "keydown", "scroll", "visibilitychange"]) {
  document.addEventListener(name, tick, { capture: true, passive: true });
}

export function startClock(seconds) {
  tick();
  total = 1000 * seconds;
}

export function seconds() {
  tick();
  return total / 1000;
}
