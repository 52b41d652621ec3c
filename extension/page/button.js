// The optional button that appears on selecting text.

/* global seamlineOverlay, seamlineElement */
/* exported seamlineButtonOffered */

function seamlineOfferButton() {
  // The daemon judges no shorter text.
  const FEWEST_WORDS = 50;
  const CSS =
    "button { padding: 5px 12px; border-radius: 16px; font-weight: 600; cursor: pointer; }";
  /** @type {HTMLElement | undefined} */
  let host;

  const hide = () => host?.remove();

  /** @param {Event} event */
  async function offer(event) {
    if (event.target === host) return;
    hide();
    const selection = getSelection();
    const words = String(selection).match(/[\p{L}\p{N}]\S*/gu) ?? [];
    if (!selection?.rangeCount || words.length < FEWEST_WORDS) return;
    // This script stays in open pages after the extension is reloaded or the option is turned off.
    if (!chrome.runtime?.id) return;
    const { selectionButton } = await chrome.storage.local.get("selectionButton");
    if (!(/** @type {{on: boolean} | undefined} */ (selectionButton)?.on)) return;

    const end = [...selection.getRangeAt(0).getClientRects()].at(-1);
    const [x, y] =
      event instanceof MouseEvent
        ? [event.clientX, event.clientY + 8]
        : [end?.right ?? 0, end?.bottom ?? 0];
    const button = seamlineElement("button", { type: "button", lang: "en" }, "Check origin");
    button.style.left = `${Math.max(8, Math.min(x, innerWidth - 140))}px`;
    button.style.top = `${Math.max(8, Math.min(y + 6, innerHeight - 48))}px`;
    button.onclick = ({ isTrusted }) => {
      hide();
      if (isTrusted) chrome.runtime.sendMessage({ type: "check_selection" });
    };
    host = seamlineOverlay("seamline-button", CSS, button);
  }

  addEventListener("mouseup", (event) => event.button === 0 && offer(event), true);
  // Every way to select by keyboard, Ctrl+A among them, ends in letting go of one of these.
  const MODIFIERS = ["Shift", "Control", "Meta"];
  addEventListener(
    "keyup",
    (event) => (event.key === "Escape" ? hide() : MODIFIERS.includes(event.key) && offer(event)),
    true,
  );
  addEventListener("scroll", hide, { capture: true, passive: true });
  document.addEventListener("selectionchange", () => getSelection()?.toString() || hide());
  return true;
}

/** @type {boolean} */
var seamlineButtonOffered;
seamlineButtonOffered ||= seamlineOfferButton();
