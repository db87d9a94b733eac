// The page's side of a Python worker. Nothing is downloaded until one is made.

import { root } from "./page.js";

export class Python {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #waiting = [];
  onoutput = () => {};

  /** `job` is "app", to answer requests, or "scratch", to run a learner's code. */
  constructor(job) {
    this.#worker.onerror = () => this.end("failed");
    this.#worker.onmessage = ({ data }) => {
      if ("output" in data) this.onoutput(data.output);
      else if ("error" in data) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.result);
    };
    this.ready = this.call("start", job, root.href);
  }

  call(name, ...values) {
    this.#worker.postMessage({ name, values });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  end(why) {
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(why));
  }
}
