// The phrases of one answer, with their history. Labels are as in corpus JSONL, and never change.

export class Answer {
  #past = [];
  #future = [];
  #occurrences = new WeakMap();
  current = null; // the label last touched, which extending and Alt+arrows act on

  constructor(text, labels, patterns, changed) {
    Object.assign(this, { text, labels, changed, patterns: new Map(Object.entries(patterns)) });
  }

  // Only the server makes keys, so a typed phrase has no pattern until it has been saved.
  pattern(label) {
    return label.spans?.length ? this.text.pattern(this.text.range(label.spans[0])) : this.patterns.get(label.text);
  }

  occurrences(label) {
    if (!this.#occurrences.has(label)) {
      const pattern = this.pattern(label);
      if (!pattern) return [];
      this.#occurrences.set(label, this.text.occurrences(pattern));
    }
    return this.#occurrences.get(label);
  }

  same(label, among = this.labels) {
    const key = (own) => this.pattern(own)?.join(" ") || own.text.toLowerCase();
    const wanted = key(label);
    return among.find((other) => key(other) === wanted);
  }

  // The shortest phrase that covers the range.
  at([first, last]) {
    const covers = (label) => this.occurrences(label).some(([start, end]) => start <= first && last <= end);
    return this.labels.filter(covers).sort((a, b) => a.text.length - b.text.length)[0];
  }

  // False if the answer has the phrase already.
  add(label, replacing = null) {
    const known = this.same(label);
    this.current = known ?? label;
    if (known) return false;
    const place = this.labels.indexOf(replacing);
    this.set(place < 0 ? [...this.labels, label] : this.labels.with(place, label));
    return true;
  }

  remove(label) {
    this.set(this.labels.filter((other) => other !== label));
  }

  move(label, place) {
    if (!this.labels.includes(label) || !this.labels[place] || this.labels[place] === label) return;
    this.current = label;
    this.set(this.labels.filter((other) => other !== label).toSpliced(place, 0, label));
  }

  set(labels) {
    this.#past.push(this.labels);
    this.#future = [];
    this.#become(labels);
  }

  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }
  undo() { this.#step(this.#past, this.#future); }
  redo() { this.#step(this.#future, this.#past); }

  // Take in what the server made of the labels that were sent. True if it found two to be one.
  learn({ keyphrases, patterns }, sent) {
    for (const entry of Object.entries(patterns)) this.patterns.set(...entry);
    if (sent !== this.labels || keyphrases.length === sent.length) return false;
    this.labels = keyphrases;
    return true;
  }

  #step(from, to) {
    if (!from.length) return;
    to.push(this.labels);
    this.#become(from.pop());
  }

  #become(labels) {
    this.labels = labels;
    if (!labels.includes(this.current)) this.current = null;
    this.changed();
  }
}
