// What a tab remembers. In an LMS's frame a browser may refuse storage, and then it forgets.
let storage = null;
try {
  storage = sessionStorage;
} catch {}

export const tabMemory = storage;
