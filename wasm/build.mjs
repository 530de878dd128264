// Builds the npm package (dist/package) and the page (web/dist) around dist/claude-mem.wasm.
//
//   node build.mjs VERSION
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import ts from "typescript";

const licences = ["../LICENSE", "dist/THIRD-PARTY-LICENSES.txt"];

const copyInto = (folder, files) => files.forEach((file) => copyFileSync(file, join(folder, basename(file))));

const bundle = (entry, options) =>
  buildSync({ entryPoints: [entry], bundle: true, minify: true, target: "es2022", charset: "utf8", write: false, ...options }).outputFiles[0].text;

function buildPackage(version) {
  const manifest = {
    name: "claude-mem-wasm",
    version,
    description: "Turns chat exports and transcripts into searchable memories, in the browser.",
    license: "MIT",
    type: "module",
    sideEffects: false,
    types: "./index.d.ts",
    exports: { ".": { types: "./index.d.ts", default: "./index.js" }, "./claude-mem.wasm": "./claude-mem.wasm" },
  };
  mkdirSync("dist/package", { recursive: true });
  writeFileSync("dist/package/package.json", JSON.stringify(manifest, null, 2) + "\n");
  writeFileSync("dist/package/index.js", bundle("js/index.ts", { format: "esm", minify: false }));
  const declarations = { declaration: true, emitDeclarationOnly: true, outDir: "dist/package", target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.Preserve, types: [] };
  ts.createProgram(["js/index.ts"], declarations).emit();
  copyInto("dist/package", ["js/README.md", "dist/claude-mem.wasm", ...licences]);
}

// The page is one file, so that its policy need not allow any address at all. Its
// worker starts from a blob, and thereby inherits that policy on any host.
function buildPage() {
  const script = bundle("web/src/main.ts", { define: { WORKER_SOURCE: JSON.stringify(bundle("web/src/worker.ts")) } });
  const style = bundle("web/src/style.css");
  const hash = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = [
    "default-src 'none'",
    `script-src ${hash(script)} 'wasm-unsafe-eval'`,
    `style-src ${hash(style)}`,
    "worker-src blob:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types worker",
  ];
  const parts = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">`,
    style: `<style>${style}</style>`,
    module: `<script type="application/gzip" id="module">${gzipSync(readFileSync("dist/claude-mem.wasm")).toString("base64")}</script>`,
    script: `<script type="module">${script}</script>`,
  };
  mkdirSync("web/dist", { recursive: true });
  copyInto("web/dist", licences);
  writeFileSync("web/dist/index.html", readFileSync("web/src/index.html", "utf8").replace(/<!-- (\w+) -->/g, (_, name) => parts[name]));
}

buildPackage(process.argv[2]);
buildPage();
