// The scenario's text in CodeMirror.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  closeBrackets,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, undo } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { effect } from "@preact/signals";
import { ask } from "../python/client";
import type { Problem } from "../python/protocol";
import { change, description, draft, openings, problems } from "./state";

const colours = HighlightStyle.define([
  { tag: tags.definition(tags.propertyName), color: "var(--accent)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.separator, tags.punctuation, tags.brace, tags.squareBracket], color: "var(--muted)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "13px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--code)", lineHeight: "1.7" },
  ".cm-content": { padding: "14px 14px 14px 0" },
  ".cm-gutters": { background: "none", border: "none", color: "#8d97a5", padding: "0 2px 0 10px" },
  ".cm-line": { paddingLeft: "5ch", textIndent: "-4ch" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "#14568f0a" },
  ".cm-tooltip": {
    background: "#fff",
    border: "1px solid var(--rule)",
    borderRadius: "8px",
    overflow: "clip",
  },
  ".cm-tooltip.cm-tooltip-autocomplete": { overflow: "visible", boxShadow: "var(--lifted)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--code)", borderRadius: "7px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 10px" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--accent)" },
  ".cm-lintRange.cm-lintRange-error": {
    background: "#c6282814",
    textDecoration: "wavy underline var(--wrong)",
  },
  ".cm-diagnostic": { maxWidth: "30em" },
});

async function complete(context: CompletionContext) {
  const word = context.matchBefore(/[\p{L}¬][\p{L}\p{N}_-]*/u);
  if (!word && !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const { value } = await ask("complete", { before: context.state.sliceDoc(0, from) });
  const names = (value?.takesNames && description.value?.names) || [];
  return { from, options: [...(value?.options ?? []), ...names], validFor: /^[\p{L}\p{N}¬_-]*$/u };
}

function stateOf(doc: string) {
  return EditorState.create({
    doc,
    extensions: [
      [lineNumbers(), highlightActiveLine(), EditorView.lineWrapping, theme],
      [yaml(), syntaxHighlighting(colours), bracketMatching(), closeBrackets(), history()],
      // Nothing is chosen at first, so that Enter after a new name starts a line.
      autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
      keymap.of([{ key: "Tab", run: acceptCompletion }, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "The scenario" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged && state.doc.toString() !== draft.peek().text) change({ text: state.doc.toString() });
      }),
    ],
  });
}

let view: EditorView;

/** In a shadow root, where CodeMirror's styles need no exception from the content security policy. */
export function mountCode(host: HTMLElement | null) {
  if (!host || view) return;
  const root = host.attachShadow({ mode: "open" });
  view = new EditorView({ parent: root, root });
  effect(() => {
    openings.value;
    view.setState(stateOf(draft.peek().text));
  });
  effect(() => follow(draft.value.text));
  effect(() => view.dispatch(setDiagnostics(view.state, problems.value.flatMap(underlined))));
}

/** Only the part that differs is replaced, which keeps the cursor and the scrolling. */
function follow(text: string) {
  const shown = view.state.doc.toString();
  if (shown === text) return;
  const shorter = Math.min(shown.length, text.length);
  let from = 0;
  let after = 0;
  while (from < shorter && shown[from] === text[from]) from++;
  while (after < shorter - from && shown.at(-1 - after) === text.at(-1 - after)) after++;
  view.dispatch({
    changes: { from, to: shown.length - after, insert: text.slice(from, text.length - after) },
  });
}

/** Python counts a line's characters, and CodeMirror its UTF-16 units. */
function placeOf({ line = 1, column = 1 }: Problem) {
  const { from, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  const before = [...text].slice(0, column - 1).join("").length;
  const length = /^(\{.*?\}|\[.*?\]|[^\s,:)\]}]+|.?)/u.exec(text.slice(before))?.[0].length ?? 0;
  return { from: from + before, to: from + before + length };
}

function underlined(problem: Problem) {
  const message = [problem.message, problem.hint].filter(Boolean).join("\n");
  return problem.line ? [{ ...placeOf(problem), message, severity: "error" as const }] : [];
}

export function goTo(problem: Problem) {
  view.dispatch({ selection: { anchor: placeOf(problem).from }, scrollIntoView: true });
  view.focus();
}

export function undoChange() {
  undo(view);
}
