// What the editor and the practice page both show.
import type { ComponentChildren } from "preact";
import { isBusy, isStarted, stop } from "./python/client";
import type { Picture, Piece, Problem, Rectangle, Working } from "./python/protocol";

export function Rich({ pieces }: { pieces: Piece[] }) {
  return (
    <>
      {pieces.map((piece) =>
        "text" in piece ? (
          <span class={piece.styles}>{piece.text}</span>
        ) : (
          <span class={`fraction ${piece.kind}`}>
            <span>
              <Rich pieces={piece.top} />
            </span>
            <span class="unseen">{piece.kind ? " C " : " / "}</span>
            <span>
              <Rich pieces={piece.bottom} />
            </span>
          </span>
        ),
      )}
    </>
  );
}

export function WorkingLines({ lines }: { lines: Working }) {
  return (
    <div class="working">
      {lines.map((parts) => (
        <p class={parts.length > 1 ? "equation" : ""}>
          {parts.map((part) => (
            <span>
              <Rich pieces={part} />
            </span>
          ))}
        </p>
      ))}
    </div>
  );
}

/** The picture, with `children` laid over it. */
export function Figure({ picture, children }: { picture: Picture; children?: ComponentChildren }) {
  return (
    <div class="figure" style={{ "--width": picture.width, "--height": picture.height }}>
      {/* probtree's SVG writer escapes all text, and the page's policy would run no script in it. */}
      <div dangerouslySetInnerHTML={{ __html: picture.svg }} />
      {children}
    </div>
  );
}

/** The style that puts an element on a rectangle of the picture. */
export function over({ left, top, width, height }: Rectangle, picture: Picture) {
  const across = (length: number) => `${(100 * length) / picture.width}%`;
  const down = (length: number) => `${(100 * length) / picture.height}%`;
  return { left: across(left), top: down(top), width: across(width), height: down(height) };
}

export function Problems({ list, onPick }: { list: Problem[]; onPick?: (problem: Problem) => void }) {
  return (
    <ul class="problems" aria-live="polite">
      {list.map((problem) => (
        <li>
          {onPick && problem.line && (
            <button type="button" onClick={() => onPick(problem)}>
              Line {problem.line}
            </button>
          )}
          <span>
            {problem.message}
            {problem.hint && <small>{problem.hint}</small>}
          </span>
        </li>
      ))}
    </ul>
  );
}

/** It fades in only once the wait is long enough to notice. */
export function Busy({ working, stopping }: { working: string; stopping: string }) {
  return (
    isBusy.value && (
      <div class="busy" role="status">
        <span class="spinner" />
        {working}
        {isStarted.value && (
          <button type="button" onClick={() => stop()}>
            {stopping}
          </button>
        )}
      </div>
    )
  );
}
