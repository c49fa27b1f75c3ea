// The tree with its boxes, and the questions.
import { useSignal } from "@preact/signals";
import type { ComponentChildren, InputHTMLAttributes } from "preact";
import { useEffect } from "preact/hooks";
import { Figure, over, Problems, Rich, WorkingLines } from "../parts";
import { ask } from "../python/client";
import type { Piece, Reply, Task, TreeToFill, Verdict, Work } from "../python/protocol";
import { note, progress } from "./progress";

type Shared = { work: Work; words: Record<string, string> };

const SIGNS: Record<string, string> = { correct: "✓", close: "≈", wrong: "✗" };

export function Paragraphs({ list }: { list: Piece[][] }) {
  return (
    <>
      {list.map((pieces) => (
        <p>
          <Rich pieces={pieces} />
        </p>
      ))}
    </>
  );
}

/** The answers to some fields, each with its verdict for as long as it stays as typed. */
function useAnswers(work: Work, marked: string[]) {
  const replies = useSignal<Record<string, Reply<Verdict> | undefined>>({});
  async function check(id: string) {
    const answer = progress.value.typed[id];
    if (!answer?.trim()) return;
    const reply = await ask("check", { work, id, answer });
    if (progress.value.typed[id] === answer) replies.value = { ...replies.value, [id]: reply };
  }
  useEffect(() => marked.forEach(check), []); // the answers from before a reload
  function field(id: string): InputHTMLAttributes<HTMLInputElement> {
    const answer = progress.value.typed[id] ?? "";
    const verdict = replies.value[id]?.value?.verdict;
    return {
      class: verdict,
      style: { "--length": answer.length || 1 },
      value: answer,
      "aria-invalid": verdict && verdict !== "correct" ? true : undefined,
      "aria-describedby": `feedback-${id}`,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: false,
      maxLength: 1000,
      onInput({ currentTarget }) {
        note(id, currentTarget.value);
        replies.value = { ...replies.value, [id]: undefined };
      },
      onChange: () => check(id),
    };
  }
  return { replies: replies.value, check, field };
}

function Feedback({
  id,
  reply,
  children,
}: {
  id: string;
  reply?: Reply<Verdict>;
  children?: ComponentChildren;
}) {
  if (!reply?.value) return <Problems list={reply?.problems ?? []} />;
  const { verdict, word, feedback } = reply.value;
  return (
    <p id={`feedback-${id}`} class={`feedback ${verdict}`}>
      <span role="img" aria-label={word}>
        {SIGNS[verdict] ?? "?"}
      </span>
      <span>
        {children && <b>{children} </b>}
        <Rich pieces={feedback} />
      </span>
    </p>
  );
}

/** What it holds is asked for only once it is opened. */
function Reveal<Value>(props: {
  caption?: string;
  load: () => Promise<Reply<Value>>;
  show: (value: Value) => ComponentChildren;
}) {
  const reply = useSignal<Reply<Value> | undefined>(undefined);
  return (
    <details onToggle={async () => (reply.value = await props.load())}>
      <summary>{props.caption}</summary>
      {reply.value?.value && props.show(reply.value.value)}
      <Problems list={reply.value?.problems ?? []} />
    </details>
  );
}

export function Tree({
  work,
  words,
  prompt,
  picture,
  boxes,
  listed,
}: Shared & TreeToFill & { prompt: Piece[] }) {
  const { replies, field } = useAnswers(
    work,
    [...boxes, ...listed].map(({ id }) => id),
  );
  return (
    <section>
      <Paragraphs list={[prompt]} />
      <div class="tree">
        <Figure picture={picture}>
          {boxes.map((box) => (
            <label key={box.id} class="box" style={over(box, picture)}>
              <input aria-label={box.label} {...field(box.id)} />
              <i aria-hidden="true">{SIGNS[replies[box.id]?.value?.verdict ?? ""]}</i>
            </label>
          ))}
        </Figure>
      </div>
      <div aria-live="polite">
        {boxes.map(({ id, name }) => (
          <div key={id} class={replies[id]?.value?.verdict === "correct" ? "unseen" : ""}>
            <Feedback id={id} reply={replies[id]}>
              <Rich pieces={name} />
            </Feedback>
          </div>
        ))}
      </div>
      {listed.map(({ id, name }) => (
        <div key={id} class="listed" aria-live="polite">
          <label>
            <span>
              <Rich pieces={name} /> =
            </span>
            <input {...field(id)} />
          </label>
          <Feedback id={id} reply={replies[id]} />
        </div>
      ))}
      <Reveal
        caption={words.showWorking}
        load={() => ask("filledFigure", { work })}
        show={(filled) => (
          <div class="tree">
            <Figure picture={filled} />
          </div>
        )}
      />
    </section>
  );
}

export function Question({ work, words, task }: Shared & { task: Task }) {
  const { id, isMarked } = task;
  const { replies, check, field } = useAnswers(work, isMarked ? [id] : []);
  const submit = (event: Event) => {
    event.preventDefault();
    check(id);
  };
  return (
    <>
      {task.lead.length > 0 && (
        <div class="numbered wording">
          <b>{task.number}</b>
          <div>
            <Paragraphs list={task.lead} />
          </div>
        </div>
      )}
      <section class="numbered">
        <b>{task.letter}</b>
        <div>
          <div id={`question-${id}`}>
            <Paragraphs list={task.paragraphs} />
          </div>
          {isMarked ? (
            <form onSubmit={submit}>
              <input aria-labelledby={`question-${id}`} placeholder={words.answer} {...field(id)} />
              <button type="submit" class="primary">
                {words.check}
              </button>
            </form>
          ) : (
            <textarea
              aria-labelledby={`question-${id}`}
              placeholder={words.answer}
              rows={3}
              value={progress.value.typed[id] ?? ""}
              onInput={({ currentTarget }) => note(id, currentTarget.value)}
            />
          )}
          <div aria-live="polite">
            <Feedback id={id} reply={replies[id]} />
          </div>
          {task.hasSolution && (
            <Reveal
              caption={isMarked ? words.showWorking : words.showAnswer}
              load={() => ask("solution", { work, id })}
              show={(lines) => <WorkingLines lines={lines} />}
            />
          )}
        </div>
      </section>
    </>
  );
}
