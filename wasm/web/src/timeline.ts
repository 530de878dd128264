// A bar for each day, month or year, which also narrows the cards to it.
import { byId, choice, element, fill } from "./dom.js";
import { filter, state, watch } from "./state.js";
import { count } from "./words.js";

/** A period is named by the first letters of its days, such as "2026-04". */
interface Scale {
  letters: number;
  advance: (date: Date) => void;
  spelling: Intl.DateTimeFormatOptions;
}

const scales: Scale[] = [
  { letters: 10, advance: (d) => d.setUTCDate(d.getUTCDate() + 1), spelling: { day: "numeric", month: "short", year: "numeric" } },
  { letters: 7, advance: (d) => d.setUTCMonth(d.getUTCMonth() + 1), spelling: { month: "short", year: "numeric" } },
  { letters: 4, advance: (d) => d.setUTCFullYear(d.getUTCFullYear() + 1), spelling: { year: "numeric" } },
];

const maxBars = 62;

export function startTimeline(): void {
  watch(showTimeline);
}

/** Returns the periods from the first day to the last, at the finest scale that fits. */
function periodsOf(first: string, last: string): { periods: string[]; scale: Scale } | undefined {
  for (const scale of scales) {
    const periods: string[] = [];
    for (const at = new Date(first.slice(0, scale.letters)); periods.length < maxBars; scale.advance(at)) {
      periods.push(at.toISOString().slice(0, scale.letters));
      if (periods.at(-1) === last.slice(0, scale.letters)) {
        return { periods, scale };
      }
    }
  }
  return undefined;
}

function lastDay(period: string, scale: Scale): string {
  const next = new Date(period);
  scale.advance(next);
  return new Date(next.getTime() - 1).toISOString().slice(0, 10);
}

function showTimeline(): void {
  const days = state.days.filter((day) => /^\d{4}-/.test(day));
  const [first, last] = [days[0], days.at(-1)];
  const span = first && last && first !== last ? periodsOf(first, last) : undefined;
  byId("timeline").hidden = !span;
  if (!span) {
    return;
  }
  const { periods, scale } = span;
  const counts = new Map<string, number>();
  for (const [day, n] of Object.entries(state.page.days)) {
    counts.set(day.slice(0, scale.letters), n + (counts.get(day.slice(0, scale.letters)) ?? 0));
  }
  const format = new Intl.DateTimeFormat("en-GB", { ...scale.spelling, timeZone: "UTC" });
  const spell = (period = "") => format.format(new Date(period));
  const chosen = state.query.since?.slice(0, scale.letters);
  const most = Math.max(1, ...counts.values());
  const bars = periods.map((period) => {
    const n = counts.get(period) ?? 0;
    if (n === 0 && period !== chosen) {
      return element("span");
    }
    const title = `${spell(period)}: ${count(n, "memory")}`;
    const bar = element("span", { className: "bar" }, element("span", { className: "unseen" }, title));
    bar.style.height = `${(100 * n) / most}%`;
    const days = { since: (period + "-01-01").slice(0, 10), until: lastDay(period, scale) };
    return Object.assign(choice("period", period, period === chosen, () => filter(days), bar), { title });
  });
  fill(byId("timeline"), [
    element("div", { className: "bars" }, ...bars),
    element(
      "div",
      { className: "axis" },
      element("span", {}, spell(periods[0])),
      choice("period", "", !chosen, () => filter({ since: undefined, until: undefined }), chosen ? `Only ${spell(chosen)}: show all` : "All time"),
      element("span", {}, spell(periods.at(-1))),
    ),
  ]);
}
