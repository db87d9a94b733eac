// Python, off the page's thread. Calls are answered one at a time, in order.

import { FOLDER, WHEEL } from "./runtime.js";

const MOST_OUTPUT = 20_000; // characters

// A learner's code gets a fresh namespace, and a traceback that starts in their own lines.
const RUNNER = `
import linecache, sys, traceback

def run(source):
    linecache.cache["<code>"] = len(source), None, source.splitlines(True), "<code>"
    try:
        exec(compile(source, "<code>", "exec"), {"__name__": "__main__"})
    except SystemExit:
        pass
    except BaseException as error:
        sys.stdout.flush()
        traceback.print_exception(type(error), error, error.__traceback__.tb_next)
    sys.stdout.flush()

run
`;

let python, entry, printed;

async function bytes(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response.arrayBuffer();
}

function output() {
  const decoder = new TextDecoder();
  const write = (buffer) => {
    const text = printed < MOST_OUTPUT ? decoder.decode(buffer, { stream: true }) : "";
    if (text) postMessage({ output: text.slice(0, MOST_OUTPUT - printed) });
    printed += text.length;
    return buffer.length;
  };
  return { write, isatty: true };
}

const calls = {
  async start(job, root) {
    const folder = new URL(`${FOLDER}/`, root).href;
    const { loadPyodide } = await import(`${folder}pyodide.mjs`);
    const archives = [folder + WHEEL, ...(job === "app" ? [new URL("khata.zip", import.meta.url)] : [])];
    const loading = loadPyodide({ indexURL: folder, packageBaseUrl: folder });
    const [loaded, ...packages] = await Promise.all([loading, ...archives.map(bytes)]);
    python = loaded;
    const extractDir = python.runPython("import site; site.getsitepackages()[0]");
    for (const archive of packages) python.unpackArchive(archive, "zip", { extractDir });
    python.runPython("import importlib; importlib.invalidate_caches(); import numpy");
    entry = job === "app" ? python.pyimport("khata.web.browser").answer : python.runPython(RUNNER);
  },

  answer: (...request) => entry(...request),

  /** Says whether the output was cut short. */
  run(source) {
    printed = 0;
    python.setStdout(output());
    python.setStderr(output());
    python.setStdin({ stdin: () => null });
    entry(source);
    return printed >= MOST_OUTPUT;
  },
};

let turn = Promise.resolve();
onmessage = ({ data: { name, values } }) => {
  turn = turn
    .then(() => calls[name](...values))
    .then((result) => postMessage({ result }), (error) => postMessage({ error: String(error) }));
};
