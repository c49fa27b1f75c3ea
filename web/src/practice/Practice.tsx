import "../styles/practice.css";
import { useSignal, useSignalEffect } from "@preact/signals";
import icon from "../icon.svg";
import { Busy, Problems, Rich } from "../parts";
import { ask } from "../python/client";
import type { Exercise, Given, Problem, Work } from "../python/protocol";
import { progress } from "./progress";
import { Paragraphs, Question, Tree } from "./Tasks";

const DAMAGED = { message: "This link is damaged or cut short.", hint: "Ask for it again." };
const PHONE = matchMedia("(width < 640px)");

export function Practice({ work: linked }: { work: Work | undefined }) {
  const variant = useSignal(progress.peek().variant);
  const shown = useSignal<{ work: Work; exercise: Exercise } | undefined>(undefined);
  const problems = useSignal<Problem[]>(linked ? [] : [DAMAGED]);
  useSignalEffect(() => {
    if (!linked) return;
    const work = variant.value
      ? { ...linked, options: { ...linked.options, variant: variant.value } }
      : linked;
    const show = async () => {
      const reply = await ask("exercise", { work, narrow: PHONE.matches });
      problems.value = reply.problems ?? [];
      if (!reply.value) return;
      const drawn = work.options.variant;
      if (drawn !== progress.value.variant) progress.value = { variant: drawn, typed: {} };
      shown.value = { work, exercise: reply.value };
      document.documentElement.lang = reply.value.language.replace("_", "-");
      document.title = `${reply.value.words.practice} · probtree`;
    };
    show();
    PHONE.onchange = show;
  });
  const { work, exercise } = shown.value ?? {};
  const words = exercise?.words ?? {};
  const renew = () => {
    variant.value = Math.random().toFixed(9);
  };
  return (
    <div class="practice">
      <header>
        <img src={icon} alt="probtree" />
        <b>{words.practice}</b>
        {exercise?.hasVariants && (
          <button type="button" onClick={renew}>
            {words.newNumbers}
          </button>
        )}
      </header>
      <Problems list={problems.value} />
      {work && exercise && (
        <main key={work}>
          <h1>
            <Rich pieces={exercise.title} />
          </h1>
          <small>
            {words.isPractice} {words.isPrivate}
          </small>
          <div class="wording">
            <Paragraphs list={exercise.paragraphs} />
            {exercise.givens.map(Stated)}
          </div>
          {exercise.figure && (
            <Tree work={work} words={words} prompt={exercise.prompt} {...exercise.figure} />
          )}
          {exercise.tasks.map((task) => (
            <Question work={work} words={words} task={task} />
          ))}
        </main>
      )}
      <div class="corner">
        <Busy working={words.working ?? "probtree"} stopping={words.stop ?? "Stop"} />
      </div>
    </div>
  );
}

function Stated({ heading, lines, table }: Given) {
  return (
    <div class="given">
      <b>
        <Rich pieces={heading} />
      </b>
      <Paragraphs list={lines} />
      {table.length > 0 && (
        <table>
          {table.map((row) => (
            <tr>
              {row.map((cell) => (
                <td>
                  <Rich pieces={cell} />
                </td>
              ))}
            </tr>
          ))}
        </table>
      )}
    </div>
  );
}
