// Turns a drop, or a choice in the browser's dialog, into files with their paths.

/** @param {HTMLInputElement} input */
export function fromInput(input) {
  const files = [...(input.files ?? [])];
  // So that choosing the same file again is a change too.
  input.value = "";
  return arranged(files.map((file) => ({ name: file.webkitRelativePath || file.name, file })));
}

/** @param {DataTransfer} dropped */
export async function fromDrop(dropped) {
  // The items can only be asked during the event, and so before the first await.
  const items = [...dropped.items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const found = items.map((item) =>
    item instanceof File ? [{ name: item.name, file: item }] : item ? walk(item) : [],
  );
  return arranged((await Promise.all(found)).flat());
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<ChosenFile[]>}
 */
async function walk(entry) {
  const name = entry.fullPath.replace(/^\//, "");
  try {
    if (entry.isFile) {
      const opened = /** @type {FileSystemFileEntry} */ (entry);
      return [{ name, file: await new Promise((done, fail) => opened.file(done, fail)) }];
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    const found = [];
    // A folder is listed a hundred entries at a time.
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const some = await new Promise((done, fail) => reader.readEntries(done, fail));
      if (!some.length) return found;
      found.push(...(await Promise.all(some.map(walk))).flat());
    }
  } catch {
    return [{ name }];
  }
}

/**
 * In order, and without the name of a folder that holds them all.
 * @param {ChosenFile[]} files
 * @returns {ChosenFile[]}
 */
function arranged(files) {
  const top = files[0]?.name.match(/^[^/]+(?<!\.pages)\//i)?.[0] ?? "";
  const cut = files.every(({ name }) => name.startsWith(top)) ? top.length : 0;
  return files
    .map(({ name, file }) => ({ name: name.slice(cut), file, alone: files.length === 1 }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
