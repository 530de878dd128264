import { type Call, link } from "./link.js";
import type { Briefing, Edit, Mapping, Mark, Page, Query, Report, Summary } from "./types.js";

export { interfaceVersion } from "./link.js";
export * from "./types.js";

export interface DigestOptions {
  /** Stops the reading, which keeps what was read so far. */
  signal?: AbortSignal;
  /** Called after each chunk. */
  onProgress?: (doneBytes: number, report: Report) => void;
  mappings?: Mapping[];
}

type Span = { offset: number; length: number };
type Step = Report & { need?: Span };

/**
 * Holds the memories of the files digested so far. Its methods compute on the
 * calling thread, so a page should keep it in a worker.
 */
export class Engine {
  readonly #call: Call;

  private constructor(call: Call) {
    this.#call = call;
  }

  /** Starts an empty engine from claude-mem.wasm. */
  static async load(module: BufferSource | WebAssembly.Module): Promise<Engine> {
    return new Engine(await link(module instanceof WebAssembly.Module ? module : await WebAssembly.compile(module)));
  }

  /**
   * Reads a transcript, an export or a zip, a chunk at a time and one file at a
   * time. What is wrong with its content is among the report's problems.
   */
  async digest(file: Blob & { name?: string; lastModified?: number }, options: DigestOptions = {}): Promise<Report> {
    const described = { name: file.name ?? "file", size: file.size, modified: new Date(file.lastModified ?? Date.now()), mappings: options.mappings };
    let step = this.#call({ method: "open", file: described }).result as Step;
    const read = readerOf(file);
    let doneBytes = 0;
    while (step.need && !options.signal?.aborted) {
      try {
        const chunk = new Uint8Array(await read(step.need));
        step = this.#call({ method: "feed" }, chunk).result as Step;
        options.onProgress?.((doneBytes = Math.min(doneBytes + chunk.length, file.size)), step);
      } catch (error) {
        this.#call({ method: "cancel" });
        throw error;
      }
    }
    return step.need ? (this.#call({ method: "cancel" }).result as Report) : step;
  }

  summary(): Summary {
    return this.#call({ method: "summary" }).result as Summary;
  }

  /** Returns at most `limit` cards from `offset` on; a limit of 0 means all. A text finds the best 50. */
  search(query: Query = {}, offset = 0, limit = 0): Page {
    return this.#call({ method: "search", query: dated(query), offset, limit }).result as Page;
  }

  /** Words the cards of a query for a model, within a budget of tokens; 0 means 2,000. */
  brief(query: Query = {}, budget = 0): Briefing {
    return this.#call({ method: "brief", query: dated(query), budget }).result as Briefing;
  }

  mark(id: string, mark: Mark): void {
    this.#call({ method: "mark", id, mark });
  }

  edit(id: string, edit: Edit): void {
    this.#call({ method: "edit", id, edit });
  }

  /** Moves chats, with their memories, into a project. */
  assign(chats: string[], project: string): void {
    this.#call({ method: "assign", chats, project });
  }

  /** Returns a memory's file. */
  markdown(id: string): string {
    return new TextDecoder().decode(this.#call({ method: "markdown", id }).data);
  }

  /** Returns the memory files as a zip for `claude-mem import`. */
  zip(): Uint8Array<ArrayBuffer> {
    return this.#call({ method: "zip" }).data;
  }
}

/** Reads parts of a file, and fetches the next while the module works on one. */
function readerOf(file: Blob): (span: Span) => Promise<ArrayBuffer> {
  const start = (offset: number, length: number) => ({ offset, length, bytes: file.slice(offset, offset + length).arrayBuffer() });
  let ahead: ReturnType<typeof start> | undefined;
  return ({ offset, length }) => {
    const { bytes } = ahead?.offset === offset && ahead.length === length ? ahead : start(offset, length);
    ahead = start(offset + length, length);
    ahead.bytes.catch(() => {}); // A failure counts only if these bytes are asked for.
    return bytes;
  };
}

/** Gives a query the present time, in the local zone. */
function dated(query: Query): Query {
  const east = -new Date().getTimezoneOffset();
  const clock = (milliseconds: number) => new Date(milliseconds).toISOString();
  const now = clock(Date.now() + east * 60_000).slice(0, 19) + (east < 0 ? "-" : "+") + clock(Math.abs(east) * 60_000).slice(11, 16);
  return { ...query, now: query.now ?? now };
}
