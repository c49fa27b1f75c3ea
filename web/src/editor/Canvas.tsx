// The figure, and the forms that a click in it opens.
import { useSignal } from "@preact/signals";
import { type ComponentChildren, Fragment } from "preact";
import { Figure, over, Problems } from "../parts";
import { ask } from "../python/client";
import type { Edit, ForkForm, Problem, Reply, Row, Spot, Work } from "../python/protocol";
import { undoChange } from "./code";
import { Dialog } from "./Dialog";
import { description, drawing, drawn, edit, notice, problems, work } from "./state";

type Opened = { near: Element; spot?: Spot; fork?: ForkForm };
type Closing = { near: Element; onClose: () => void };

export function Canvas() {
  const opened = useSignal<Opened | undefined>(undefined);
  const back = useSignal(0); // frames before the last
  const { frames = [], spots = [] } = drawing.value ?? {};
  const number = Math.max(0, frames.length - 1 - back.value);
  const picture = frames[number];
  const isCurrent = drawn.value === work.value;

  async function choose(spot: Spot, near: Element) {
    const reply =
      spot.kind === "fork" ? await ask("forkForm", { work: work.value, path: spot.path }) : undefined;
    const problem = spot.kind === "fork" && spot.field === "number" && reply?.problems?.[0];
    if (problem) report(problem);
    else opened.value = { near, spot, fork: reply?.value };
  }

  async function removeStage() {
    const [problem] = await edit((work) => ask("removeStage", { work }));
    if (problem) report(problem);
  }

  return (
    <section class="canvas" aria-label="Figure" data-live={isCurrent}>
      <div
        class={!isCurrent && problems.value.length ? "sheet outdated" : "sheet"}
        style={{ "--paper": picture?.paper }}
      >
        {picture && (
          <Figure picture={picture}>
            {spots.map((spot) => (
              <button
                type="button"
                class="spot"
                style={over(spot, picture)}
                disabled={!isCurrent && problems.value.length > 0}
                aria-label={`Change ${spot.kind === "fork" && spot.field === "number" ? "the number of " : ""}${spot.text}`}
                onClick={(event) => choose(spot, event.currentTarget)}
              />
            ))}
          </Figure>
        )}
      </div>
      <footer>
        {frames.length > 1 && (
          <label>
            Step {number + 1} of {frames.length}
            <input
              type="range"
              max={frames.length - 1}
              value={number}
              onInput={(event) => (back.value = frames.length - 1 - event.currentTarget.valueAsNumber)}
            />
          </label>
        )}
        {spots.length > 0 && (
          <>
            <span>
              Click a {spots.some(({ kind }) => kind === "fork") && "number or a "}name to change it.
            </span>
            <button type="button" class="quiet" onClick={undoChange}>
              Undo
            </button>
            <button
              type="button"
              class="quiet"
              onClick={(event) => (opened.value = { near: event.currentTarget })}
            >
              + Add a stage
            </button>
            <button type="button" class="quiet" onClick={removeStage}>
              − Remove {description.value?.lastStage}
            </button>
          </>
        )}
      </footer>
      {opened.value && <Change {...opened.value} onClose={() => (opened.value = undefined)} />}
    </section>
  );
}

function report({ message, hint }: Problem) {
  notice.value = [message, hint].filter(Boolean).join(": ");
}

function Change({ spot, fork, ...closing }: Opened & Closing) {
  if (!spot) return <NewStage {...closing} />;
  if (spot.kind === "fork" && fork) return <Fork spot={spot} fork={fork} {...closing} />;
  const request = (work: Work, text: string) =>
    spot.kind === "title"
      ? ask("changeTitle", { work, text })
      : ask("changeLabel", { work, text, step: spot.step, outcome: spot.outcome });
  const title = spot.kind === "title" ? "Title" : "Name";
  return (
    <Form title={title} request={(work, data) => request(work, `${data.get("text")}`)} {...closing}>
      <input
        name="text"
        aria-label={title}
        defaultValue={spot.kind === "title" ? description.value?.typedTitle : spot.text}
        autofocus
        required
      />
    </Form>
  );
}

function Fork({ spot, fork, ...closing }: Closing & { spot: Spot & { kind: "fork" }; fork: ForkForm }) {
  const rows = useSignal(fork.rows);
  const typed = (data: FormData): Row[] =>
    rows.value.map(({ outcome }, index) => ({
      outcome,
      label: `${data.getAll("label")[index]}`,
      number: `${data.getAll("number")[index]}`,
    }));
  const cell = (row: Row, name: "label" | "number", caption: string) => (
    <input
      name={name}
      aria-label={`${caption} of ${row.label || "the new branch"}`}
      defaultValue={row[name]}
      autofocus={row.outcome === spot.outcome && spot.field === name}
      ref={!row.outcome && name === "label" ? focus : undefined}
    />
  );
  const add = () => (rows.value = [...rows.value, { outcome: null, label: "", number: "" }]);
  return (
    <Form
      title={fork.title}
      request={(work, data) => ask("changeFork", { work, path: spot.path, rows: typed(data) })}
      extra={
        <button type="button" class="quiet" onClick={add}>
          + Add a branch
        </button>
      }
      {...closing}
    >
      <div class="rows">
        <small>Outcome</small>
        <small>{fork.heading}</small>
        <span />
        {rows.value.map((row) => (
          <Fragment key={row}>
            {cell(row, "label", "Name")}
            {cell(row, "number", fork.heading)}
            <button
              type="button"
              class="quiet"
              aria-label={`Remove ${row.label || "the new branch"}`}
              onClick={() => (rows.value = rows.value.filter((other) => other !== row))}
            >
              ×
            </button>
          </Fragment>
        ))}
      </div>
      {fork.heading === "Probability" && <small>Such as 0.3, 30% or 3/10. One may be “rest”.</small>}
    </Form>
  );
}

function focus(input: HTMLInputElement | null) {
  input?.focus();
}

function NewStage(closing: Closing) {
  const request = (work: Work, data: FormData) =>
    ask("addStage", {
      work,
      name: `${data.get("name")}`,
      outcomes: `${data.get("outcomes")}`.match(/[^,\s]([^,]*[^,\s])?/g) ?? [],
      depends: data.has("depends"),
    });
  return (
    <Form title="Add a stage" request={request} {...closing}>
      <label class="field">
        <span>Name</span>
        <input name="name" placeholder="Coin" autofocus required />
      </label>
      <label class="field">
        <span>Outcomes, with commas between them</span>
        <input name="outcomes" placeholder="heads, tails" required />
      </label>
      <label class="flag">
        <input type="checkbox" name="depends" defaultChecked />
        <span>Its chances depend on {description.value?.lastStage}</span>
      </label>
    </Form>
  );
}

type FormProps = Closing & {
  title: string;
  request: (work: Work, data: FormData) => Promise<Reply<Edit>>;
  children: ComponentChildren;
  extra?: ComponentChildren;
};

function Form({ title, request, children, extra, near, onClose }: FormProps) {
  const wrong = useSignal<Problem[]>([]);
  async function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    const data = new FormData(event.currentTarget);
    wrong.value = await edit((work) => request(work, data));
    if (!wrong.value.length) onClose();
  }
  return (
    <Dialog title={title} kind="change" near={near} onClose={onClose}>
      <form onSubmit={submit} autocomplete="off">
        {children}
        <Problems list={wrong.value} />
        <footer>
          {extra}
          <button type="submit" class="primary">
            Done
          </button>
        </footer>
      </form>
    </Dialog>
  );
}
