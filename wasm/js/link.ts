import { ConsoleStdout, File, OpenFile, WASI } from "@bjorn3/browser_wasi_shim";

/** The version of the module's interface that this wrapper speaks. */
export const interfaceVersion = 1;

interface Exports {
  memory: WebAssembly.Memory;
  version(): number;
  request(size: number): number;
  call(): number;
  reply(): number;
}

/** Sends one request to a module, and returns the result with the bytes that follow it. */
export type Call = (request: object, data?: Uint8Array) => { result: unknown; data: Uint8Array<ArrayBuffer> };

const newline = 10;

/** Starts a module. It is given no files, no arguments and no environment. */
export async function link(module: WebAssembly.Module): Promise<Call> {
  const log = ConsoleStdout.lineBuffered((line) => console.error(line));
  const wasi = new WASI([], [], [new OpenFile(new File([])), log, log], { debug: false });
  const instance = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi.wasiImport });
  const exports = instance.exports as unknown as Exports;
  wasi.initialize({ exports });
  if (exports.version() !== interfaceVersion) {
    throw new Error(`the module has interface version ${exports.version()}, and this wrapper needs ${interfaceVersion}: take both from one release`);
  }
  // A call may grow the memory, which detaches every earlier view of it.
  const view = (address: number, size: number) => new Uint8Array(exports.memory.buffer, address >>> 0, size >>> 0);
  return (request, data = new Uint8Array()) => {
    const line = new TextEncoder().encode(JSON.stringify(request) + "\n");
    const size = line.length + data.length;
    const target = view(exports.request(size), size);
    target.set(line);
    target.set(data, line.length);
    const replySize = exports.call();
    const reply = view(exports.reply(), replySize);
    const end = reply.indexOf(newline);
    const { result, error } = JSON.parse(new TextDecoder().decode(reply.subarray(0, end))) as { result?: unknown; error?: string };
    if (error !== undefined) {
      throw new Error(error);
    }
    return { result, data: reply.slice(end + 1) };
  };
}
