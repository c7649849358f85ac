// Where the user is, kept in the address so that reloading, going back and sharing a link all work.

export function place() {
  const [page, query] = location.hash.slice(1).split("?");
  return { ...Object.fromEntries(new URLSearchParams(query)), page };
}

export function link({ page, ...query }) {
  return `#${page}?${new URLSearchParams(Object.entries(query).filter(([, value]) => value))}`;
}

/** Goes there, and draws the page afresh even if it is the current one. */
export function go(target) {
  history.pushState(null, "", link(target));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** Records a change that the page has already drawn. */
export const amend = (change) => history.replaceState(null, "", link({ ...place(), ...change }));
