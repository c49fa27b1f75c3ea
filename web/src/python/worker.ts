// Runs probtree under Pyodide, away from the page.
import { expose } from "comlink";
import { type Lockfile, loadPyodide, type PyodideAPI } from "pyodide";
import { info } from "pyodide/pyodide-lock.json";
import modules from "../../build/modules.json?raw";
import onDemand from "../../pack/on_demand.py?raw";

const NEEDED_AT_ONCE = ["probtree", "yaml", "networkx", "uharfbuzz"];
const packs = byName(
  import.meta.glob("../../build/packs/*", { query: "?url", import: "default", eager: true }),
);
const fonts = byName(
  import.meta.glob("../../../probtree/fonts/*.ttf", { query: "?url", import: "default", eager: true }),
);

function byName(files: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(files).map(([path, url]) => [path.replace(/.*\//, ""), url]));
}

/** Python's `import` cannot wait for a promise. Nothing if the file cannot be fetched. */
function fetchNow(url = ""): ArrayBuffer | undefined {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return undefined;
  }
  return request.status === 200 ? request.response : undefined;
}

/** Emscripten's own lazy files trust a Content-Length, which on many hosts is that of the compressed file. */
function fetchOnOpening(files: PyodideAPI["FS"], path: string, url: string) {
  files.writeFile(path, "");
  const node = files.lookupPath(path, {}).node as unknown as { stream_ops: object };
  const usual = node.stream_ops;
  node.stream_ops = {
    ...usual,
    open() {
      const content = fetchNow(url);
      if (!content) throw new Error("a font could not be fetched");
      node.stream_ops = usual;
      files.writeFile(path, new Uint8Array(content));
    },
  };
}

async function start(): Promise<(name: string, values: string) => string> {
  const [python, ...early] = await Promise.all([
    loadPyodide({
      indexURL: new URL(/* @vite-ignore */ "../pyodide/", import.meta.url).href,
      stdLibURL: packs["stdlib.pack"],
      lockFileContents: { info, packages: {} } as Lockfile,
      jsglobals: {},
      env: { TZ: "UTC0" }, // or typst would ask for the time zone through `eval`, which the policy forbids
    }),
    ...NEEDED_AT_ONCE.map(async (name) => (await fetch(`${packs[`${name}.pack`]}`)).arrayBuffer()),
  ]);
  python.runPython(onDemand);
  const bytes = python.runPython("lambda buffer: buffer and buffer.to_bytes()");
  python.globals.get("install")(modules, (name: string) =>
    bytes(early[NEEDED_AT_ONCE.indexOf(name)] ?? fetchNow(packs[`${name}.pack`])),
  );
  const folder = python.globals.get("FONTS");
  python.FS.mkdirTree(folder);
  for (const [name, url] of Object.entries(fonts)) fetchOnOpening(python.FS, `${folder}/${name}`, url);
  return python.pyimport("probtree.browser.requests").respond;
}

const started = start();

expose(async (name: string, values: string) => (await started)(name, values));
