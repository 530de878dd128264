/** The kinds of memory, in the order in which they are shown. */
export const kinds = ["decision", "architecture", "pitfall", "convention", "preference", "todo", "risk"] as const;
export type Kind = (typeof kinds)[number];

/** Describes a log of your own by GJSON paths, like `[[mapping]]` in config.toml. */
export interface Mapping {
  name: string;
  role: string;
  text: string;
  messages?: string;
  time?: string;
  chat?: string;
  title?: string;
}

/** What a file gave. */
export interface Report {
  /** The program that wrote the file, or "" if it holds no chats. */
  format: string;
  chats: number;
  /** New memories, before restatements are folded. */
  found: number;
  /** Chats in which nothing was said. */
  empty: number;
  /** Chats left out on purpose, such as those marked as not to be remembered. */
  skipped: number;
  /** What could not be read, each with its cause and the next step. */
  problems: string[];
}

export interface Chat {
  chat: string;
  title: string;
  project: string;
  time?: string;
  /** The cards that the chat stated. */
  memories: number;
}

export interface Summary {
  /** The newest first. */
  chats: Chat[];
  /** The cards of each project, without the dropped ones. */
  projects: Record<string, number>;
  dropped: number;
}

export interface Query {
  /** Without it, all cards are listed, the newest first. */
  text?: string;
  kind?: Kind;
  project?: string;
  chat?: string;
  /** The first and the last day, as YYYY-MM-DD in the zone of `now`. */
  since?: string;
  until?: string;
  /** RFC 3339, with the user's offset. The default is the present. */
  now?: string;
}

export interface Ref {
  id: string;
  text: string;
  time?: string;
}

/** A current memory, as `claude-mem list --json` prints it. */
export interface Card {
  id: string;
  project: string;
  kind: Kind;
  status: string;
  /** Its file in the zip. */
  path: string;
  text: string;
  reason: string;
  action: string;
  context: string;
  /** What was asked just before. */
  question?: string;
  /** Quotations from the chat. */
  evidence?: string[];
  anchors: { file: string; symbol: string }[];
  /** The first 20 messages that stated it. */
  sources: { chat: string; message: string; time: string; role?: string }[];
  /** How many messages stated it. */
  stated: number;
  time?: string;
  confidence?: number;
  restatements?: Ref[];
  /** What it replaced, the latest first. */
  history?: Ref[];
  reviewed?: boolean;
  edited?: boolean;
  dropped: boolean;
}

export interface Page {
  cards: Card[];
  total: number;
  /** Set if the ranker found nothing, and the cards merely hold the text. */
  literal: boolean;
  /** Counts as if no kind were asked for. */
  kinds: Partial<Record<Kind, number>>;
  /** Counts by day, as if no period were asked for. */
  days: Record<string, number>;
}

export interface Briefing {
  /** Empty if there is nothing to say. */
  text: string;
  memories: number;
  left_out: number;
  tokens: number;
}

/** A kept card is imported as reviewed. A dropped one is in no briefing and no zip. */
export type Mark = "none" | "kept" | "dropped";

export interface Edit {
  text?: string;
  reason?: string;
  kind?: Kind;
}
