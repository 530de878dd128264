// The page's side of the worker.
import { byId } from "./dom.js";
import type { Methods, Progress, Reply, Request } from "./worker.js";

declare const WORKER_SOURCE: string;
declare global {
  var trustedTypes: { createPolicy<Rules>(name: string, rules: Rules): Rules } | undefined;
}

interface Waiter {
  resolve: (result: never) => void;
  reject: (error: Error) => void;
  onProgress?: (progress: Progress) => void;
}

const rules = { createScriptURL: (url: string) => url };
const source = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
const worker = new Worker((globalThis.trustedTypes?.createPolicy("worker", rules) ?? rules).createScriptURL(source));
const waiting = new Map<number, Waiter>();
let lastId = 0;

worker.onmessage = ({ data }: MessageEvent<Reply>) => {
  const waiter = waiting.get(data.id);
  if ("progress" in data) {
    waiter?.onProgress?.(data.progress);
    return;
  }
  waiting.delete(data.id);
  if ("error" in data) {
    waiter?.reject(new Error(data.error));
  } else {
    waiter?.resolve(data.result as never);
  }
};

worker.onerror = () => waiting.forEach((waiter) => waiter.reject(new Error("the worker has stopped")));

function send<Name extends keyof Methods>(method: Name, args: Parameters<Methods[Name]>, onProgress?: Waiter["onProgress"]) {
  return new Promise<Awaited<ReturnType<Methods[Name]>>>((resolve, reject) => {
    waiting.set(++lastId, { resolve, reject, onProgress });
    worker.postMessage({ id: lastId, method, args } satisfies Request);
  });
}

const packed = byId("module");
packed.remove();

/** Settles once the engine can be called. */
export const ready = send("load", [packed.textContent]).catch((error: Error) => {
  throw new Error(`The engine did not start (${error.message}). Use a current browser with WebAssembly switched on.`);
});

export function call<Name extends keyof Methods>(method: Name, ...args: Parameters<Methods[Name]>) {
  return send(method, args);
}

export function digest(file: File, onProgress: (progress: Progress) => void) {
  return send("digest", [file], onProgress);
}
