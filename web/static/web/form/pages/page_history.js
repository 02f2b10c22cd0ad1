// Gives each page of a form after the first an entry in the browser's history, so that Back turns one page back.
// One entry that is pushed again after each Back would not do: browsers skip those that were made without a tap.

let depth = 0;
let form = null;
let isFollowing = false;
/** While we move through the history ourselves: the address to keep, which may name another subject than the entry's. */
let address = null;

const depthOf = (state) => (state && state.formPage) || 0;

/** Brings the history in line with the page on the screen; with no form there, Back leaves at once. */
function align() {
  if (address || isFollowing) return;
  const wanted = form.element.isConnected ? form.page() : 0;
  if (wanted < depth) {
    address = location.href;
    history.go(wanted - depth);
  }
  for (; depth < wanted; depth += 1) {
    history.scrollRestoration = "manual";
    history.pushState({ formPage: depth + 1 }, "");
  }
}

async function moved({ state }) {
  const wasOurs = Boolean(address);
  depth = depthOf(state);
  if (wasOurs) history.replaceState(state, "", address);
  address = null;
  if (!wasOurs && form.element.isConnected) {
    isFollowing = true;
    await form.goTo(depth);
    isFollowing = false;
  }
  align();
}

/** `shown` is { element, page(), goTo(page) }, with pages from 0. Call it again whenever the page has turned. */
export function followInHistory(shown) {
  if (!form) {
    depth = depthOf(history.state); // A reload keeps the entries, but starts on the first page.
    window.addEventListener("popstate", moved);
    new MutationObserver(align).observe(document.body, { childList: true, subtree: true });
  }
  form = shown;
  align();
}
