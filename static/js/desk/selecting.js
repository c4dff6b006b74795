// Choosing words with a mouse, a finger or the keyboard. `on` has mark, extend, remove and moved.

const ordered = (a, b) => [Math.min(a, b), Math.max(a, b)];

// A finger often lands between two words or two lines.
function wordUnder({ clientX, clientY }) {
  const near = [[0, 0], [-2, 0], [2, 0], [-5, 0], [5, 0], [0, -9], [0, 9]];
  return near.map(([x, y]) => document.elementFromPoint(clientX + x, clientY + y)?.place).find((place) => place >= 0);
}

export class Selecting {
  constructor(container, on) {
    Object.assign(this, { container, on });
    this.#mouse();
    this.#touch();
    container.addEventListener("keydown", (event) => this.#key(event));
  }

  open(text) {
    this.text = text;
    this.#rest(text.words[0]);
  }

  // The cursor is out of sight until a key moves it.
  #rest(place) {
    this.anchor = this.head = place;
    this.seen = false;
    this.text.paint("cursor", []);
  }

  #mouse() {
    let pressed = null;
    this.container.addEventListener("mousedown", (event) => {
      if (event.button === 0 && event.detail < 2) pressed = event.target;
    });
    document.addEventListener("mouseup", (event) => {
      if (!pressed) return;
      const selection = getSelection();
      const dragged = selection.isCollapsed ? null : this.text.touched(selection.getRangeAt(0));
      // A hand that slips by a letter has still clicked.
      const clicked = pressed === event.target && "place" in pressed && (!dragged || event.shiftKey || String(selection).length < 2);
      const range = clicked ? this.text.word(pressed.place) : dragged;
      pressed = null;
      if (!range) return;
      selection.removeAllRanges();
      this.#rest(range[1]);
      (clicked && event.shiftKey ? this.on.extend : this.on.mark)(range);
    });
  }

  // A finger that sets off sideways selects; one that sets off up or down scrolls, which cancels.
  #touch() {
    let first, last;
    const end = () => {
      first = undefined;
      this.text.paint("dragged", []);
    };
    const listen = (name, handle) =>
      this.container.addEventListener(name, (event) => event.pointerType !== "mouse" && handle(event));
    listen("pointerdown", (event) => {
      event.preventDefault(); // or mouse events would follow
      first = last = wordUnder(event);
    });
    const follow = (event) => {
      if (first === undefined) return;
      last = wordUnder(event) ?? last;
      this.text.paint("dragged", [ordered(first, last)]);
    };
    listen("pointermove", follow);
    listen("pointerup", (event) => {
      follow(event);
      if (first !== undefined) this.on.mark(first === last ? this.text.word(first) : ordered(first, last));
      end();
    });
    listen("pointercancel", end);
  }

  #key(event) {
    if (this.head === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    const { text, head } = this;
    const forward = getComputedStyle(this.container).direction === "rtl" ? -1 : 1;
    const moves = {
      ArrowRight: () => text.wordAfter(head, forward),
      ArrowLeft: () => text.wordAfter(head, -forward),
      ArrowDown: () => this.#onNextLine(1),
      ArrowUp: () => this.#onNextLine(-1),
      Home: () => text.words[0],
      End: () => text.words.at(-1),
    };
    const range = ordered(this.anchor, head);
    if (event.key in moves) {
      if (this.seen || event.shiftKey || !event.key.startsWith("Arrow")) this.head = moves[event.key]() ?? head;
      if (!event.shiftKey) this.anchor = this.head;
      this.seen = true;
      text.paint("cursor", [ordered(this.anchor, this.head)]);
      text.node(this.head).scrollIntoView({ block: "nearest" });
      this.on.moved(ordered(this.anchor, this.head));
    } else if (event.key === "Enter" && this.seen) this.on.mark(range);
    else if (["Delete", "Backspace"].includes(event.key)) this.on.remove(range);
    else return;
    event.preventDefault();
  }

  #onNextLine(step) {
    const box = (place) => this.text.node(place).getBoundingClientRect();
    const from = box(this.head);
    let best;
    for (let n = this.text.words.indexOf(this.head) + step; n in this.text.words; n += step) {
      const place = this.text.words[n];
      const { top, left } = box(place);
      if (Math.abs(top - from.top) < from.height / 2) continue;
      if (best && Math.abs(top - best.top) > from.height / 2) break;
      if (!best || Math.abs(left - from.left) < Math.abs(best.left - from.left)) best = { place, top, left };
    }
    return best?.place;
  }
}
