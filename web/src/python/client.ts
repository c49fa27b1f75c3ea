// The page's side of the worker.
import { computed, signal } from "@preact/signals";
import { wrap } from "comlink";
import type { Problem, Reply, Requests } from "./protocol";
import workerUrl from "./worker?worker&url";

const STOPPED = { message: "stopped before it was finished", hint: "change the scenario to run it again" };
const NOT_LOADED = {
  message: "probtree could not be loaded",
  hint: "check the connection, and reload the page",
};

/** How to fail each request that has no reply yet. */
const waiting = signal<((problem: Problem) => void)[]>([]);
export const isBusy = computed(() => waiting.value.length > 0);
export const isStarted = signal(false);

// Only a worker made from a blob is held to the page's content security policy.
const entry = new Blob([`import ${JSON.stringify(new URL(workerUrl, import.meta.url))}`], {
  type: "text/javascript",
});
let worker = start();

function start() {
  const thread = new Worker(URL.createObjectURL(entry), { type: "module" });
  thread.onerror = () => failAll(NOT_LOADED);
  const respond = wrap<(name: string, values: string) => string>(thread);
  respond("controls", "{}").then(
    () => (isStarted.value = true),
    () => failAll(NOT_LOADED),
  );
  return { thread, respond };
}

function failAll(problem: Problem) {
  for (const fail of waiting.peek()) fail(problem);
}

export async function ask<Name extends keyof Requests>(
  name: Name,
  values: Parameters<Requests[Name]>[0],
): Promise<Reply<ReturnType<Requests[Name]>>> {
  let fail = (_: Problem) => {};
  const reply = await new Promise<Reply<ReturnType<Requests[Name]>>>((resolve) => {
    fail = (problem) => resolve({ problems: [{ ...problem, isFinal: true }] });
    waiting.value = [...waiting.peek(), fail];
    worker.respond(name, JSON.stringify(values)).then(
      (text) => resolve(JSON.parse(text)),
      (error) => (isStarted.peek() ? stop({ message: `probtree broke off (${error})` }) : fail(NOT_LOADED)),
    );
  });
  waiting.value = waiting.peek().filter((each) => each !== fail);
  return reply;
}

/** A static host cannot give the shared memory that would interrupt Python, so the worker is replaced. */
export function stop(problem: Problem = STOPPED) {
  worker.thread.terminate();
  isStarted.value = false;
  worker = start();
  failAll(problem);
}

/** Runs one job at a time. Of those that come meanwhile, only the last is run. */
export function latestOnly() {
  let next: (() => Promise<unknown>) | undefined;
  let isRunning = false;
  return async (job: () => Promise<unknown>) => {
    next = job;
    if (isRunning) return;
    isRunning = true;
    while (next) {
      const current = next;
      next = undefined;
      await current();
    }
    isRunning = false;
  };
}
