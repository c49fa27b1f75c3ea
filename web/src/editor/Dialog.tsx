import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

type Props = {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
  kind?: string;
  near?: Element;
};

const GAP = 10;

/** Modal, and in the middle of the window unless it is to be `near` an element. */
export function Dialog({ title, onClose, children, kind, near }: Props) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current as HTMLDialogElement;
    dialog.showModal();
    if (near) {
      const { left, width, bottom } = near.getBoundingClientRect();
      const x = Math.min(left + (width - dialog.offsetWidth) / 2, innerWidth - dialog.offsetWidth - GAP);
      const y = Math.max(GAP, Math.min(bottom + GAP, innerHeight - dialog.offsetHeight - 8 * GAP));
      dialog.style.margin = `${y}px 0 0 ${Math.max(GAP, x)}px`;
      dialog.style.maxHeight = `${innerHeight - y - GAP}px`;
      dialog.querySelector<HTMLInputElement>("[autofocus]")?.select();
    }
    return () => dialog.close();
  }, [near]);
  return (
    <dialog ref={element} class={kind} aria-label={title} closedby="any" onClose={onClose}>
      <h2>
        {title}
        <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
          ×
        </button>
      </h2>
      {children}
    </dialog>
  );
}
