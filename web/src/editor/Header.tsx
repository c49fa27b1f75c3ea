import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import icon from "../icon.svg";
import type { Mode } from "../links";
import { Dialog } from "./Dialog";
import { checkedLink, copyPicture, download, openFile, reporting, saveScenario } from "./files";
import { Gallery } from "./Gallery";
import { draft, isUnkept } from "./state";

const DOWNLOADS = [
  ["svg", ".svg", "SVG", "Sharp at any size"],
  ["png", ".png", "PNG", "For any program"],
  ["pdf", ".pdf", "PDF", "A page for each step"],
  ["tex", ".tex", "TikZ", "For LaTeX and Beamer"],
  ["sheet", "-worksheet.pdf", "Worksheet", "With boxes to fill in"],
  ["key", "-key.pdf", "Answer key", "With the working"],
] as const;

export function Header() {
  const dialog = useSignal<"" | "gallery" | "share">("");
  const close = () => (dialog.value = "");
  const pick = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    for (const file of input.files ?? []) reporting(() => openFile(file));
    input.value = "";
  };
  return (
    <header>
      <h1>
        <img src={icon} alt="" />
        probtree
      </h1>
      <button type="button" class="quiet" onClick={() => (dialog.value = "gallery")}>
        Examples and my work
      </button>
      <label class="button quiet">
        Open
        <input class="unseen" type="file" accept=".yaml,.yml,.json,.txt" onChange={pick} />
      </label>
      <button type="button" class="quiet" onClick={saveScenario}>
        Save
      </button>
      <span class={isUnkept.value ? "kept wrong" : "kept"}>
        {isUnkept.value
          ? "This browser cannot keep your work: save it"
          : !!draft.value.saved && "Kept in this browser"}
      </span>
      <button type="button" onClick={() => reporting(copyPicture)}>
        Copy picture
      </button>
      <button type="button" class="opens" popovertarget="downloads">
        Download
      </button>
      <div id="downloads" class="menu" popover="auto">
        {DOWNLOADS.map(([format, ending, name, use]) => (
          <button
            type="button"
            popovertarget="downloads"
            onClick={() => reporting(() => download(format, ending))}
          >
            {name} <small>{use}</small>
          </button>
        ))}
        <p>
          The first PDF fetches a typesetter of 26 MB. PowerPoint, Word and quizzes need the installed
          command.
        </p>
      </div>
      <button type="button" class="primary" onClick={() => (dialog.value = "share")}>
        Share
      </button>
      {dialog.value === "gallery" && <Gallery onClose={close} />}
      {dialog.value === "share" && (
        <Dialog title="Share" onClose={close}>
          <Link mode="practice" name="Practice link">
            Pupils fill in the tree, answer the questions and get feedback at once. It is no test, since the
            link holds the solution.
          </Link>
          <Link mode="edit" name="Editor link">
            Opens a copy of this scenario, with the figure as you have set it.
          </Link>
          <small>The scenario is in the link itself. Nothing is sent to a server.</small>
        </Dialog>
      )}
    </header>
  );
}

function Link({ mode, name, children }: { mode: Mode; name: string; children: string }) {
  const link = useSignal("");
  const remark = useSignal("");
  useEffect(() => {
    checkedLink(mode).then(
      (href) => (link.value = href),
      (error) => (remark.value = error.message),
    );
  }, [mode]);
  const copy = async () => {
    await navigator.clipboard.writeText(link.value);
    remark.value = "Copied.";
  };
  return (
    <section class="link">
      <h3>{name}</h3>
      <p>{children}</p>
      <div>
        <input readOnly aria-label={name} value={link} onFocus={(event) => event.currentTarget.select()} />
        <button type="button" disabled={!link.value} onClick={() => reporting(copy)}>
          Copy
        </button>
        <a class="button" href={link.value || undefined} target="_blank" rel="noopener">
          Try it
        </a>
      </div>
      <small role="status">{remark}</small>
    </section>
  );
}
