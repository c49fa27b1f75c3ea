import { useSignal, useSignalEffect } from "@preact/signals";
import { Problems, Rich, WorkingLines } from "../parts";
import { ask, latestOnly } from "../python/client";
import type { Answer, Reply } from "../python/protocol";
import { answers, description, drawn, work } from "./state";

const inTurn = latestOnly();

export function Answers() {
  const query = useSignal({ text: "" });
  const reply = useSignal<Reply<Answer[]> | undefined>(undefined);
  useSignalEffect(() => {
    const values = drawn.value && query.value.text && { work: drawn.value, query: query.value.text };
    if (!values) return;
    inTurn(async () => {
      reply.value = await ask("answer", values);
      if (reply.value.problems?.[0]?.isFinal) query.value = { text: "" }; // or each change would run it again
    });
  });
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    reply.value = undefined;
    query.value = { text: `${new FormData(event.currentTarget).get("query")}`.trim() };
  };
  const isOutdated = drawn.value?.text !== work.value.text;
  return (
    <section
      class={isOutdated ? "answers outdated" : "answers"}
      aria-label="Answers"
      hidden={!description.value}
    >
      {answers.value.map((answer) => (
        <Solved answer={answer} />
      ))}
      <form onSubmit={submit}>
        <input
          name="query"
          aria-label="Your own question"
          autocomplete="off"
          placeholder={`Ask your own question, such as ${description.value?.queries[0] ?? "P(A | B)"}`}
        />
        <button type="submit">Ask</button>
      </form>
      <Problems list={reply.value?.problems ?? []} />
      {reply.value?.value?.map((answer) => (
        <Solved answer={answer} isOpen />
      ))}
    </section>
  );
}

function Solved({ answer, isOpen }: { answer: Answer; isOpen?: true }) {
  return (
    <details open={isOpen}>
      <summary>
        <span class="asked">
          <Rich pieces={answer.query} />
          <small>
            <Rich pieces={answer.text} />
          </small>
        </span>
        <b>
          <Rich pieces={answer.answer} />
        </b>
      </summary>
      <WorkingLines lines={answer.working} />
    </details>
  );
}
