// The optional button that appears on selecting text.

/* global seamlineOverlay, seamlineElement */
/* exported seamlineButtonOffered */

function seamlineOfferButton() {
  const FEWEST_WORDS = 20;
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
    if (
      !selection?.rangeCount ||
      selection.toString().split(/\s+/, FEWEST_WORDS).length < FEWEST_WORDS
    )
      return;
    // This script stays in open pages after the option is turned off.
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
    // Pressing it would otherwise clear the selection.
    button.onmousedown = (press) => press.preventDefault();
    button.onclick = ({ isTrusted }) => {
      hide();
      if (isTrusted) chrome.runtime.sendMessage({ type: "check_selection" });
    };
    hide();
    host = seamlineOverlay("seamline-button", CSS, button);
  }

  addEventListener("mouseup", (event) => event.button === 0 && offer(event), true);
  addEventListener(
    "keyup",
    (event) => (event.key === "Escape" ? hide() : event.key === "Shift" && offer(event)),
    true,
  );
  addEventListener("scroll", hide, { capture: true, passive: true });
  document.addEventListener("selectionchange", () => getSelection()?.toString() || hide());
  return true;
}

/** @type {boolean} */
var seamlineButtonOffered;
seamlineButtonOffered ||= seamlineOfferButton();
