// Runs Python in a worker, which the page can terminate. web/site.d.ts describes the messages.

/** @type {any} */
const worker = self;
const PYODIDE = ["pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json"];
/** What each archive does once it is unpacked, so that no later cell waits for an import. */
const WARM_UP = {
  "numpy.zip": "import numpy.random",
  "book.zip": "import runner",
  "sympy.zip": "from sympy import *; x = Symbol('x'); simplify(Matrix([sqrt(1 - x**2) * cos(x)]))",
};
const unpacked = new Set();
/** @type {any} */
let python;

/** @param {string} name */
async function ask(name) {
  // Without "no-cache", a damaged file could be taken from the cache at every later attempt.
  const response = await fetch(name, { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return response;
}

/** Fetch these files, and report the share that has come. @param {string[]} names */
async function download(names) {
  const sizes = await (await ask("sizes.json")).json();
  const total = names.reduce((sum, name) => sum + sizes[name], 0);
  let loaded = 0;
  const files = names.map(async (name) => {
    const counter = new TransformStream({
      transform(chunk, stream) {
        loaded += chunk.length;
        worker.postMessage({ loaded, total });
        stream.enqueue(chunk);
      },
    });
    const body = (await ask(name)).body?.pipeThrough(counter);
    const bytes = await new Response(body).arrayBuffer();
    if (bytes.byteLength !== sizes[name]) throw new Error(`${name} came damaged`);
    return [name, bytes];
  });
  return Object.fromEntries(await Promise.all(files));
}

/** Pyodide would wait for ever on a file that it cannot fetch or read. So it is handed its files.
 * @param {Record<string, ArrayBuffer>} files */
async function start(files) {
  if (!worker.WebAssembly?.validate(files["pyodide.asm.wasm"])) {
    throw new Error("this browser is too old, or has WebAssembly turned off");
  }
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.js", "pyodide.asm.js"].map((name) => import(new URL(name, location.href).href)),
  );
  const { fetch } = worker;
  worker.fetch = async (/** @type {URL} */ url) =>
    new Response(files[String(url).replace(/.*\//, "")], {
      headers: { "Content-Type": "application/wasm" },
    });
  python = await loadPyodide({ indexURL: new URL(".", location.href).href, createPyodideModule });
  worker.fetch = fetch;
}

/** @param {boolean} sympy Whether that is needed too. */
async function load(sympy) {
  const archives = Object.entries(WARM_UP).filter(
    ([name]) => !unpacked.has(name) && (sympy || name !== "sympy.zip"),
  );
  if (!archives.length) return;
  const files = await download([...(python ? [] : PYODIDE), ...archives.map(([name]) => name)]);
  if (!python) await start(files);
  for (const [name, code] of archives) {
    python.unpackArchive(files[name], "zip", { extractDir: "." });
    python.runPython(code);
    unpacked.add(name);
  }
}

worker.onmessage = async (/** @type {MessageEvent<Piece[]>} */ { data: pieces }) => {
  let stage = "could not be loaded";
  try {
    await load(pieces.some(({ code }) => code.includes("sympy")));
    stage = "has crashed";
    worker.postMessage({ running: true });
    const outcome = python
      .pyimport("runner")
      .run(JSON.stringify(pieces), (/** @type {string} */ kind, /** @type {string} */ text) =>
        worker.postMessage({ output: { kind, text } }),
      );
    worker.postMessage({ outcome: JSON.parse(outcome) });
  } catch (error) {
    worker.postMessage({ failure: `Python ${stage}: ${/** @type {Error} */ (error).message}` });
  }
};
