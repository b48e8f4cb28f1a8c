
// The page's state is the part of its address after the `#`, so every view can be linked to.

/** @typedef {Record<string, string | undefined>} Address */

const FILTERS = /** @type {const} */ (["status", "age", "engine", "mutator"]);

/** @returns {Address} */
function currentAddress() {
  return parseAddress(location.hash);
}

/** @param {string} hash */
function parseAddress(hash) {
  return Object.fromEntries(new URLSearchParams(hash.slice(1)));
}

/** @param {Address} address */
function hashOf(address) {
  const parameters = new URLSearchParams();
  for (const [key, value] of Object.entries(address)) if (value) parameters.set(key, value);
  return `#${parameters.toString().replaceAll("%2F", "/")}`;
}

/**
 * Returns another place with the current order and filters. The first screen has neither, and only a list keeps the
 * search.
 * @param {Address} place
 * @returns {Address}
 */
function withSettings(place) {
  if (!place.view && !place.file) return place;
  const address = currentAddress();
  const keys = [...FILTERS, "sort", ...(place.view ? ["search"] : [])];
  return { ...place, ...Object.fromEntries(keys.map((key) => [key, place[key] ?? address[key]])) };
}

/**
 * Goes to a place from which Back returns.
 * @param {Address} address
 */
function goTo(address) {
  pushAddress(address);
  return showAddress();
}

/** @param {Address} address */
function pushAddress(address) {
  rememberPlace();
  history.pushState(null, "", hashOf(address));
}

/** Notes how far the page is scrolled and which link has the focus, for Back, Forward and a reload. */
function rememberPlace() {
  history.replaceState({ scroll: scrollY, link: document.activeElement?.getAttribute("href") }, "");
}

/**
 * Changes the address without a step for Back, as for each letter of a search.
 * @param {Address} changes
 */
function amendAddress(changes) {
  history.replaceState(null, "", hashOf({ ...currentAddress(), ...changes }));
}

/** @param {Address} address */
function hasFilter(address) {
  return FILTERS.some((key) => address[key]);
}

/**
 * @param {Partial<FilterFields>} mutant
 * @param {Address} address
 */
function matchesFilters(mutant, address) {
  return FILTERS.every((key) => {
    const wanted = address[key];
    if (!wanted) return true;
    return key === "status" ? wanted.split(" ").includes(mutant.status ?? "") : wanted === mutant[key];
  });
}

/** @param {string | undefined} status */
function isSurvivor(status) {
  return status === "survived" || status === "no_coverage";
}
