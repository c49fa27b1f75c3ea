// Every scenario that was edited is kept in the browser, each under a key of its own.
import type { Work } from "../python/protocol";
import { attempt } from "../storage";

/** It is kept for good once it is `saved`: a time, which is 0 for an example or a link as it was opened. */
export type Draft = Work & { id: string; title: string; saved: number };

const PREFIX = "probtree:draft:";
const OF_THIS_TAB = "probtree:open";

export function newDraft(work: Work, title: string): Draft {
  return { ...work, title, id: crypto.getRandomValues(new Uint32Array(2)).join("-"), saved: 0 };
}

/** The latest first. */
export function keptDrafts(): Draft[] {
  const keys = attempt(() => Object.keys(localStorage)) ?? [];
  return keys
    .flatMap((key) => (key.startsWith(PREFIX) && read(() => localStorage, key)) || [])
    .sort((one, other) => other.saved - one.saved);
}

export function lastOpen(): Draft | undefined {
  return read(() => sessionStorage, OF_THIS_TAB) ?? keptDrafts()[0];
}

export function noteOpen(draft: Draft) {
  attempt(() => sessionStorage.setItem(OF_THIS_TAB, JSON.stringify(draft)));
}

/** The draft as it was kept, or nothing if it could not be. Another tab's changes to it are left alone. */
export function keep(draft: Draft): Draft | undefined {
  const stored = read(() => localStorage, PREFIX + draft.id);
  const own = stored && stored.saved !== draft.saved ? newDraft(draft, draft.title) : draft;
  const kept = { ...own, saved: Date.now() };
  return attempt(() => {
    localStorage.setItem(PREFIX + kept.id, JSON.stringify(kept));
    return kept;
  });
}

export function forget(draft: Draft) {
  localStorage.removeItem(PREFIX + draft.id);
}

function read(storage: () => Storage, key: string): Draft | undefined {
  return attempt(() => JSON.parse(storage().getItem(key) ?? "")) ?? undefined;
}
