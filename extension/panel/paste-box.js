// The box for pasted text. It opens empty, so that one writer's text is never added to another's.

import { byId } from "./elements.js";

/**
 * @param {(text: string) => void} check
 * @returns {(open: boolean) => void} Opens or closes it, unless the person has put something in it.
 */
export function pasteBox(check) {
  const form = byId("paste", HTMLFormElement);
  const field = byId("pasted", HTMLTextAreaElement);
  const toggle = byId("paste-toggle", HTMLButtonElement);

  /** @param {boolean} open */
  function show(open) {
    form.hidden = !open;
    toggle.ariaExpanded = String(open);
    field.value = "";
  }

  toggle.onclick = () => {
    show(Boolean(form.hidden));
    field.focus();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    check(field.value);
    show(false);
    toggle.focus();
  };
  return (open) => void (field.value || show(open));
}
