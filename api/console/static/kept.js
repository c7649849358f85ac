// What the browser keeps for whoever is signed in. Signing out drops it all.

const PREFIX = "fieldwalk.own.";

function shelf(storage) {
  return {
    get: (name) => JSON.parse(storage.getItem(PREFIX + name)),
    set: (name, value) => storage.setItem(PREFIX + name, JSON.stringify(value)),
  };
}

/** Words and names last as long as the tab, like the key. */
export const inTab = shelf(sessionStorage);

export const inBrowser = shelf(localStorage);

export function dropKept() {
  for (const storage of [sessionStorage, localStorage]) {
    for (const name of Object.keys(storage)) if (name.startsWith(PREFIX)) storage.removeItem(name);
  }
}
