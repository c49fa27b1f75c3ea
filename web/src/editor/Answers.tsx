import { useSignal, useSignalEffect } from "@preact/signals";
import { Problems, Rich, WorkingLines } from "../parts";
import { ask, latestOnly } from "../python/client";
import type { Answer, Reply } from "../python/protocol";
import { answers, description, drawn, work } from "./state";

const inTurn = latestOnly();

export function Answers() {
  const query = useSignal("");
  const reply = useSignal<Reply<Answer[]> | undefined>(undefined);
  useSignalEffect(() => {
    const values = drawn.value && query.value.trim() && { work: drawn.value, query: query.value };
    inTurn(async () => (reply.value = values ? await ask("answer", values) : undefined));
  });
  const submit = (event: SubmitEvent & { currentTarget: HTMLFormElement }) => {
    event.preventDefault();
    query.value = `${new FormData(event.currentTarget).get("query")}`;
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
