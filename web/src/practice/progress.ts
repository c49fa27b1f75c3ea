// A pupil's numbers and answers outlive a reload, but not the tab, since the device may be shared.
import { effect, signal } from "@preact/signals";
import { attempt } from "../storage";

type Progress = { variant?: string; typed: Record<string, string> };

const KEY = `probtree:${location.hash}`;

export const progress = signal<Progress>(
  attempt(() => JSON.parse(sessionStorage.getItem(KEY) ?? "")) ?? { typed: {} },
);

export function note(id: string, answer: string) {
  progress.value = { ...progress.value, typed: { ...progress.value.typed, [id]: answer } };
}

effect(() => {
  const kept = JSON.stringify(progress.value);
  attempt(() => sessionStorage.setItem(KEY, kept));
});
