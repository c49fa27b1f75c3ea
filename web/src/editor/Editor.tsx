import "../styles/editor.css";
import { Busy, Problems } from "../parts";
import { isStarted } from "../python/client";
import type { Work } from "../python/protocol";
import { Answers } from "./Answers";
import { Canvas } from "./Canvas";
import { Controls, Sliders } from "./Controls";
import { goTo, mountCode } from "./code";
import { newDraft } from "./drafts";
import { Header } from "./Header";
import { notice, open, openings, problems } from "./state";

/** The fragment goes, so that a reload shows the work as it is by then. */
export function openLink(work: Work | undefined) {
  history.replaceState(null, "", location.pathname + location.search);
  if (work) open(newDraft(work, "From a link"));
  else notice.value = "That link is damaged or cut short, so it was not opened.";
}

export function Editor() {
  return (
    <div class="editor">
      <Header />
      <section class="source" aria-label="Scenario">
        <div class="code" ref={mountCode} />
        <Problems list={problems.value.filter(({ line }) => line)} onPick={goTo} />
        <Sliders />
      </section>
      <main>
        <Controls />
        <Problems list={problems.value.filter(({ line }) => !line)} />
        <Canvas />
        <Answers key={openings.value} />
      </main>
      <div class="corner">
        <Busy working={isStarted.value ? "Working…" : "Starting…"} stopping="Stop" />
        <div role="status">
          {notice.value && (
            <p class="notice">
              {notice.value}
              <button type="button" onClick={() => (notice.value = "")}>
                OK
              </button>
            </p>
          )}
        </div>
      </div>
    </div>
  );
}
