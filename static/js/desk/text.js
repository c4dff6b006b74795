// A document on the page, as the server cut it into pieces. A range is [first piece, last piece].

export class Text {
  #classed = new Map();

  constructor(container, text, pieces) {
    this.characters = Array.from(text); // offsets count code points, and JavaScript's strings do not
    this.pieces = pieces.map(([start, end, key, kind]) => ({ start, end, key, kind }));
    this.words = [...this.pieces.keys()].filter((place) => !["mark", "clitic"].includes(this.pieces[place].kind));
    this.places = Map.groupBy(this.pieces.keys(), (place) => this.pieces[place].key);
    // Piece n is node 2n + 1, between its two gaps.
    const cuts = [0, ...this.pieces.flatMap(({ start, end }) => [start, end]), this.characters.length];
    const fragment = new DocumentFragment();
    this.nodes = cuts.slice(1).map((end, n) => {
      const node = fragment.appendChild(document.createElement("span"));
      node.textContent = this.slice(cuts[n], end);
      if (n % 2 && this.pieces[n >> 1].kind !== "mark") Object.assign(node, { className: "word", place: n >> 1 });
      return node;
    });
    container.replaceChildren(fragment);
    container.scrollTop = 0;
  }

  slice(start, end) {
    return this.characters.slice(start, end).join("");
  }

  node(place) {
    return this.nodes[2 * place + 1];
  }

  // The whole word around a piece: both halves of "real-time", and "Ada" without its "'s".
  word(place) {
    let first = place;
    while (first > 0 && ["joined", "clitic"].includes(this.pieces[first].kind)) first -= 1;
    let last = first;
    while (this.pieces[last + 1]?.kind === "joined") last += 1;
    return [first, last];
  }

  wordAfter(place, step) {
    return step > 0 ? this.words.find((other) => other > place) : this.words.findLast((other) => other < place);
  }

  // The words that a browser's selection touches, if any.
  touched(selection) {
    const inside = (place) => {
      const own = document.createRange();
      own.selectNodeContents(this.node(place).firstChild);
      const after = selection.compareBoundaryPoints(Range.START_TO_END, own) > 0;
      return after && selection.compareBoundaryPoints(Range.END_TO_START, own) < 0;
    };
    const places = this.words.filter((place) => selection.intersectsNode(this.node(place)) && inside(place));
    return places.length ? [places[0], places.at(-1)] : null;
  }

  label([first, last]) {
    const span = [this.pieces[first].start, this.pieces[last].end];
    return { text: this.slice(...span), spans: [span] };
  }

  range([start, end]) {
    const words = (piece) => piece.kind !== "mark" && piece.end > start && piece.start < end;
    return [this.pieces.findIndex(words), this.pieces.findLastIndex(words)];
  }

  pattern([first, last]) {
    return this.pieces.slice(first, last + 1).map((piece) => piece.key);
  }

  occurrences(pattern) {
    return (this.places.get(pattern[0]) ?? [])
      .filter((first) => pattern.every((key, n) => this.pieces[first + n]?.key === key))
      .map((first) => [first, first + pattern.length - 1]);
  }

  // Give these ranges the class, and take it from all else. Where they overlap, they get `twice` too.
  paint(name, ranges, twice = name) {
    for (const node of this.#classed.get(name) ?? []) node.classList.remove(name, twice);
    const nodes = ranges.flatMap(([first, last]) => this.nodes.slice(2 * first + 1, 2 * last + 2));
    for (const node of nodes) node.classList.add(node.classList.contains(name) ? twice : name);
    this.#classed.set(name, nodes);
  }
}
