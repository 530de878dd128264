import type { Kind } from "../../js/types.js";

export const kindNames: Record<Kind, string> = {
  decision: "Decision",
  architecture: "Architecture",
  pitfall: "Pitfall",
  convention: "Convention",
  preference: "Preference",
  todo: "To-do",
  risk: "Risk",
};

const numbers = new Intl.NumberFormat("en");
const dates = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", year: "numeric" });

export function number(n: number): string {
  return numbers.format(n);
}

/** Spells a number of things, such as "1 memory" or "2 memories". */
export function count(n: number, noun: string): string {
  return `${number(n)} ${n === 1 ? noun : noun.replace(/y$/, "ie") + "s"}`;
}

export function date(time?: string): string {
  return time ? dates.format(new Date(time)) : "";
}

export function sum(counts: Partial<Record<string, number>>): number {
  return Object.values(counts).reduce<number>((total, n = 0) => total + n, 0);
}

/** Makes a sentence of an error of the engine. */
export function sentence(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1).replace(/\.?$/, ".");
}
