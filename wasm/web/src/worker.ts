// The worker holds the engine, so that the page never waits for it.
import { Engine, type Report } from "../../js/index.js";

export interface Progress {
  doneBytes: number;
  report: Report;
}

export type Request = { id: number; method: keyof Methods; args: unknown[] };
export type Reply = { id: number } & ({ result: unknown } | { error: string } | { progress: Progress });

const progressInterval = 80;

let module: WebAssembly.Module;
let engine: Engine;
let reading = new AbortController();

function methodsFor(id: number) {
  return {
    /** Starts the engine from its module, gzipped and in base64. */
    async load(packed: string): Promise<void> {
      const binary = atob(packed);
      const bytes = new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i));
      module = await WebAssembly.compile(await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
      engine = await Engine.load(module);
    },
    async clear(): Promise<void> {
      engine = await Engine.load(module);
    },
    digest(file: File): Promise<Report> {
      let next = 0;
      reading = new AbortController();
      return engine.digest(file, {
        signal: reading.signal,
        onProgress(doneBytes, report) {
          if (performance.now() >= next) {
            next = performance.now() + progressInterval;
            postMessage({ id, progress: { doneBytes, report } } satisfies Reply);
          }
        },
      });
    },
    cancel: () => reading.abort(),
    summary: () => engine.summary(),
    search: (...args: Parameters<Engine["search"]>) => engine.search(...args),
    brief: (...args: Parameters<Engine["brief"]>) => engine.brief(...args),
    mark: (...args: Parameters<Engine["mark"]>) => engine.mark(...args),
    edit: (...args: Parameters<Engine["edit"]>) => engine.edit(...args),
    assign: (...args: Parameters<Engine["assign"]>) => engine.assign(...args),
    zip: () => new Blob([engine.zip()], { type: "application/zip" }),
  };
}

export type Methods = ReturnType<typeof methodsFor>;

onmessage = async ({ data: { id, method, args } }: MessageEvent<Request>) => {
  try {
    const methods = methodsFor(id) as Record<keyof Methods, (...args: unknown[]) => unknown>;
    postMessage({ id, result: await methods[method](...args) } satisfies Reply);
  } catch (error) {
    postMessage({ id, error: error instanceof Error ? error.message : String(error) } satisfies Reply);
  }
};
