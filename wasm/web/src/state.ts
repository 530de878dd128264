// What the page shows, and the one way in which that changes.
import type { Chat, Page, Query, Summary } from "../../js/types.js";
import { call } from "./engine.js";

const pageSize = 40;

export const state = {
  query: {} as Query,
  summary: { chats: [], projects: {}, dropped: 0 } as Summary,
  chats: new Map<string, Chat>(),
  page: { cards: [], total: 0, literal: false, kinds: {}, days: {} } as Page,
  /** The days of all cards, so that the timeline keeps its scale under any filter. */
  days: [] as string[],
  /** Set while the user's changes are in no download. */
  unsaved: false,
};

const views: (() => void)[] = [];
let limit = pageSize;
let searching: Promise<void> | undefined;
let outdated = false;

/** Calls a view whenever the state has changed. */
export function watch(view: () => void): void {
  views.push(view);
}

/** Runs one search at a time, and passes over the queries that were typed meanwhile. */
function search(): Promise<void> {
  outdated = true;
  return (searching ??= (async () => {
    try {
      while (outdated) {
        outdated = false;
        document.body.classList.add("busy");
        state.page = await call("search", state.query, 0, limit);
      }
      views.forEach((view) => view());
    } finally {
      searching = undefined;
      document.body.classList.remove("busy");
    }
  })());
}

export function filter(change: Query): void {
  state.query = { ...state.query, ...change };
  limit = pageSize;
  void search();
}

export function clearFilters(): void {
  state.query = {};
  filter({});
}

export function showMore(): Promise<void> {
  limit += pageSize;
  return search();
}

/** Reads everything again, after files were added or the user changed something. */
export async function refresh(): Promise<void> {
  document.body.classList.add("busy");
  state.summary = await call("summary");
  state.chats = new Map(state.summary.chats.map((chat) => [chat.chat, chat]));
  if (!state.summary.chats.some((chat) => chat.project === state.query.project)) {
    state.query.project = undefined;
  }
  await search();
}

export async function loadFiles(): Promise<void> {
  state.query = {};
  limit = pageSize;
  await refresh();
  state.days = Object.keys(state.page.days).sort();
  views.forEach((view) => view());
}

export function changed(): Promise<void> {
  state.unsaved = true;
  return refresh();
}
