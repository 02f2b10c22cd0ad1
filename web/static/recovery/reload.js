// Reloads a page, once, if one of its files cannot be loaded: after an upgrade the old addresses are gone.
// It has a folder to itself, so that its own address outlives the upgrade.

(function () {
  const KEY = "fc.reloaded";
  const SETTLED_MS = 10000;
  let hasFailed = false;

  function recover() {
    hasFailed = true;
    withStorage((storage) => {
      if (storage.getItem(KEY)) return;
      storage.setItem(KEY, "1");
      location.reload();
    });
  }

  /** Without storage nothing could stop a loop of reloads, so there is none. */
  function withStorage(use) {
    try {
      use(window.sessionStorage);
    } catch (error) {
      console.warn(error);
    }
  }

  /** Browsers give a sheet that failed as null, as empty, or as one that may not be read. */
  function isLoaded(link) {
    try {
      return link.sheet.cssRules.length > 0;
    } catch (error) {
      console.warn(error);
      return false;
    }
  }

  window.addEventListener("error", (event) => event.target instanceof HTMLScriptElement && recover(), true);
  window.addEventListener("load", () => {
    // A stylesheet may have failed before this script ran.
    if (!Array.from(document.querySelectorAll('link[rel=stylesheet][href^="/static/"]')).every(isLoaded)) recover();
    setTimeout(() => hasFailed || withStorage((storage) => storage.removeItem(KEY)), SETTLED_MS);
  });
})();
