/** Sends a message to the background, and gives its answer. @param {Ask} message */
export const tell = (message) => chrome.runtime.sendMessage(message);
