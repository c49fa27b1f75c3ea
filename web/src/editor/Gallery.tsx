import { useSignal } from "@preact/signals";
import { Figure } from "../parts";
import { Dialog } from "./Dialog";
import { type Draft, forget, keptDrafts } from "./drafts";
import { draftOf, examples, open } from "./state";

const BLANK = {
  title: "My tree",
  text: "title: My tree\nstages:\n  - name: First stage\n    branches: {yes: 0.5, no: rest}\n",
};
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function Gallery({ onClose }: { onClose: () => void }) {
  const kept = useSignal(keptDrafts());
  const choose = (draft: Draft) => {
    open(draft);
    onClose();
  };
  const remove = (draft: Draft) => {
    if (confirm(`Delete “${draft.title}” from this browser?`)) forget(draft);
    kept.value = keptDrafts();
  };
  return (
    <Dialog title="Examples and my work" kind="gallery" onClose={onClose}>
      {kept.value.length > 0 && <h3>Kept in this browser</h3>}
      <ul class="drafts">
        {kept.value.map((draft) => (
          <li key={draft.id}>
            <button type="button" class="quiet" onClick={() => choose(draft)}>
              {draft.title} <small>{WHEN.format(draft.saved)}</small>
            </button>
            <button
              type="button"
              class="quiet"
              aria-label={`Delete ${draft.title}`}
              onClick={() => remove(draft)}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
      <h3>Start a new one</h3>
      <div class="examples">
        <button type="button" onClick={() => choose(draftOf(BLANK))}>
          <span class="thumbnail" aria-hidden="true">
            +
          </span>
          A blank tree
        </button>
        {examples.map((example) => (
          <button type="button" onClick={() => choose(draftOf(example))}>
            <span class="thumbnail" aria-hidden="true">
              <Figure picture={example.picture} />
            </span>
            {example.title}
          </button>
        ))}
      </div>
    </Dialog>
  );
}
