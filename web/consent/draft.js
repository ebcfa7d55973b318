// The user's answer while it is being made. It knows nothing of the page.
import { excerpt, inBytes, inUnits, step } from "../offsets.js";

export class Draft {
  constructor(question) {
    this.question = question;
    this.sendsUnreads = false;
    // In order. `always` is "allow", "deny" or null; a span that the user added has no `finding`.
    this.spans = question.texts.flatMap(({ text, findings }, index) =>
      inUnits(text, findings).map((finding) => ({
        text: index,
        start: finding.start,
        end: finding.end,
        finding,
        isMasked: true,
        always: null,
      })),
    );
    this.current = this.spans.find((span) => span.finding.unsure) ?? this.spans[0];
  }

  textOf(span) {
    return this.question.texts[span.text].text;
  }

  valueOf(span) {
    return this.textOf(span).slice(span.start, span.end);
  }

  categoryOf(span) {
    return span.finding?.category ?? "other_pii";
  }

  /** What the user's lists deny is masked whatever the answer. */
  isLocked(span) {
    return span.finding?.source === "user";
  }

  spansIn(text) {
    return this.spans.filter((span) => span.text === text);
  }

  /** Goes on to the next span in that direction, or the next of those that are unsure. */
  go(direction, isUnsureOnly = false) {
    const stops = this.spans.filter((span) => !isUnsureOnly || span.finding?.unsure || span === this.current);
    this.current = stops.at((stops.indexOf(this.current) + direction) % stops.length);
  }

  toggle() {
    Object.assign(this.current, { isMasked: !this.current.isMasked, always: null });
  }

  /** A second time takes it back. To allow a value shows it wherever it was found. */
  setAlways(list) {
    const value = this.valueOf(this.current);
    const always = this.current.always === list ? null : list;
    for (const span of this.spans.filter((other) => this.valueOf(other) === value && !this.isLocked(other))) {
      Object.assign(span, { always, isMasked: always !== "allow" });
    }
  }

  /** `edge` is "start" or "end". A span keeps a character at least, and stops at its neighbours. */
  moveEdge(edge, direction, granularity) {
    const span = this.current;
    const text = this.textOf(span);
    const siblings = this.spansIn(span.text);
    const place = siblings.indexOf(span);
    const wanted = step(text, span[edge], direction, granularity);
    const to = Math.min(Math.max(wanted, siblings[place - 1]?.end ?? 0), siblings[place + 1]?.start ?? text.length);
    if (edge === "start" ? to < span.end : to > span.start) {
      Object.assign(span, { [edge]: to, always: null });
    }
  }

  /** Masks a range of a text. The masked spans that it touches become part of it. */
  add(text, range) {
    const touched = this.spansIn(text).filter((span) => span.start < range.end && span.end > range.start);
    const joined = [range, ...touched.filter((span) => span.isMasked)];
    this.current = {
      text,
      start: Math.min(...joined.map((span) => span.start)),
      end: Math.max(...joined.map((span) => span.end)),
      finding: joined[1]?.finding,
      isMasked: true,
      always: null,
    };
    this.spans = [...this.spans.filter((span) => !touched.includes(span)), this.current];
    this.spans.sort((a, b) => a.text - b.text || a.start - b.start);
  }

  /** As the gateway takes it. */
  answer(choice) {
    const masked = (text) => this.spansIn(text).filter((span) => span.isMasked);
    const spans = this.question.texts.flatMap(({ text }, index) =>
      inBytes(text, masked(index)).map(({ start, end }) => ({ text: index, start, end })),
    );
    return { id: this.question.id, choice, spans, sends_unreads: this.sendsUnreads };
  }

  /** The entries for the user's lists: [list, excerpt, category]. Whoever holds a request back allows nothing. */
  entries(choice) {
    const chosen = this.spans.filter((span) => span.always === "deny" || (span.always && choice === "send"));
    const rows = chosen.map((span) => [span.always, excerpt(this.textOf(span), span), this.categoryOf(span)]);
    return [...new Map(rows.map((row) => [row[1].text, row])).values()];
  }
}
