// The data that is stored in the page. `host/render/html/index.rs` has the same types.
"use strict";

/**
 * @typedef {{status: string, age: string, engine: string, mutator: string}} FilterFields The fields by which
 *   mutants are filtered.
 * @typedef {object} IndexedFile
 * @property {string} name
 * @property {string} package
 * @property {[number, number] | null} score The numbers of detected and of valid mutants.
 * @property {(FilterFields & {count: number})[]} groups
 * @property {string} survivors Their ids, with spaces between them.
 */

/** @type {IndexedFile[]} */
let indexedFiles = [];

/**
 * Returns an element that the page is known to have.
 * @param {string} selector
 * @param {ParentNode} within
 */
function element(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function elements(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/** @param {number} number The index has the number 0, and its files follow. */
function storedText(number) {
  const binary = atob(element(`#data-${number}`).textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

async function loadIndex() {
  indexedFiles = JSON.parse(await storedText(0));
}

/**
 * Returns a file's view as HTML, in which mutjury has escaped all text.
 * @param {IndexedFile} file
 */
function htmlOf(file) {
  return storedText(indexedFiles.indexOf(file) + 1);
}

/**
 * Returns the id of the file's survivor that starts with this text, if there is one.
 * @param {IndexedFile} file
 * @param {string} start
 */
function survivorIn(file, start) {
  if (!/^[0-9a-f]{4,12}$/.test(start) || !file.survivors.includes(start)) return undefined;
  return file.survivors.split(" ").find((id) => id.startsWith(start));
}
