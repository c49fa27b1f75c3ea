// The open scenario, and what probtree last made of it.
import { batch, computed, effect, signal } from "@preact/signals";
import examplesJson from "../../build/examples.json?raw";
import { ask, latestOnly } from "../python/client";
import type {
  Answer,
  Control,
  Description,
  Drawing,
  Edit,
  Options,
  Picture,
  Problem,
  Reply,
  Work,
} from "../python/protocol";
import { type Draft, keep, lastOpen, newDraft, noteOpen } from "./drafts";

export type Example = { name: string; title: string; text: string; picture: Picture };

const PAUSE = 20; // milliseconds without a key

export const examples: Example[] = JSON.parse(examplesJson);
export const draft = signal(lastOpen() ?? draftOf(examples.find(({ name }) => name === "rain") as Example));
/** Counts the drafts that were opened, since each has its own history of changes. */
export const openings = signal(0);
export const isUnkept = signal(false);
export const notice = signal("");

export const controls = signal<Control[]>([]);
export const description = signal<Description | undefined>(undefined);
export const drawing = signal(drawnAhead(draft.value));
export const answers = signal<Answer[]>([]);
export const problems = signal<Problem[]>([]);
/** The work that the drawing shows. A broken text keeps the last good figure. */
export const drawn = signal<Work | undefined>(undefined);

const text = computed(() => draft.value.text);
const options = computed(() => draft.value.options);
export const work = computed<Work>(() => ({ text: text.value, options: options.value }));

export function draftOf({ text, title }: Pick<Example, "text" | "title">): Draft {
  return newDraft({ text, options: {} }, title);
}

function drawnAhead({ text, options }: Work): Drawing | undefined {
  const example = examples.find((each) => each.text === text && !Object.keys(options).length);
  return example && { frames: [example.picture], spots: [] };
}

export function open(other: Draft) {
  if (isUnkept.value && !confirm("This browser could not keep your changes. Leave them unsaved?")) return;
  batch(() => {
    draft.value = other;
    openings.value += 1;
    drawing.value = drawnAhead(other);
    description.value = undefined;
    answers.value = [];
    problems.value = [];
    notice.value = "";
    isUnkept.value = false;
  });
}

export function change(changes: Partial<Draft>) {
  const changed = { ...draft.value, ...changes };
  if (!changed.saved && changed.text === draft.value.text && !isUnkept.value) {
    draft.value = changed;
    return;
  }
  const kept = keep(changed);
  draft.value = kept ?? changed;
  isUnkept.value = !kept;
}

/** An empty value leaves the option to probtree. */
export function setOption(name: string, value: string) {
  const all: Options = { ...options.value, [name]: value };
  change({ options: Object.fromEntries(Object.entries(all).filter(([, each]) => each.trim())) });
}

/** Puts an edit into the text, unless that has been typed in meanwhile. Returns what is wrong with it. */
export async function edit(request: (work: Work) => Promise<Reply<Edit>>): Promise<Problem[]> {
  const before = work.value;
  const { value, problems } = await request(before);
  if (!value) return problems;
  if (text.value !== before.text) return [{ message: "the text has changed meanwhile", hint: "try again" }];
  change({ text: value.text });
  if (value.stale.length) notice.value = `The wording still says “${value.stale[0]}”. Change it there too.`;
  if (value.lostQuestions)
    notice.value = `Questions about it were removed too (${value.lostQuestions}). Undo brings them back.`;
  return [];
}

/** The figure comes first, and whatever is overtaken by typing is left out. */
async function refresh() {
  const asked = work.value;
  const opening = openings.value;
  const figure = await ask("draw", { work: asked });
  if (figure.value && opening === openings.value) {
    drawing.value = figure.value;
    drawn.value = asked;
  }
  if (asked !== work.value) return;
  problems.value = figure.problems ?? [];
  if (figure.problems?.some((problem) => problem.isFinal)) return;
  const about = await ask("describe", { work: asked });
  if (!about.value || asked !== work.value) return;
  description.value = about.value;
  if (about.value.title && about.value.title !== draft.value.title) change({ title: about.value.title });
  const solved = await ask("answer", { work: asked });
  if (asked !== work.value) return;
  answers.value = solved.value ?? [];
  problems.value = [...(figure.problems ?? []), ...(solved.problems ?? [])];
}

const inTurn = latestOnly();

effect(() => {
  work.value;
  openings.value;
  const timer = setTimeout(() => inTurn(refresh), PAUSE);
  return () => clearTimeout(timer);
});
effect(() => noteOpen(draft.value));
addEventListener("beforeunload", (event) => isUnkept.value && event.preventDefault());
ask("controls", {}).then(({ value }) => {
  controls.value = value ?? [];
});
