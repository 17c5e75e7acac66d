// Helpers that find, make and fill elements. Data from the daemon is only ever inserted as text, never as HTML.

const NOTICE_MS = 12_000;
let noticeTimer = 0;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const found = within.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

/** @param {string} id */
export const element = (id) => find(`#${id}`, HTMLElement);
/** @param {string} id */
export const button = (id) => find(`#${id}`, HTMLButtonElement);
/** @param {string} id */
export const input = (id) => find(`#${id}`, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} content
 */
export function make(tag, ...content) {
  const made = document.createElement(tag);
  made.append(...content);
  return made;
}

/**
 * Sets an element's text and colour. Unchanged text is left alone, so that it stays selected and is not read out again.
 * @param {HTMLElement} target
 * @param {string} text
 * @param {"good" | "warning" | "bad" | ""} severity
 */
export function write(target, text, severity = "") {
  if (target.textContent !== text) target.textContent = text;
  for (const each of ["good", "warning", "bad"]) target.classList.toggle(each, each === severity);
}

/**
 * Turns the daemon's message, whose lines have no capitals or full stops, into sentences.
 * @param {string} text
 */
export function asSentences(text) {
  const lines = text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  const capitalised = lines.map((line) => line.replace(/^(?!tabletide|\S*[._])./, (first) => first.toUpperCase()));
  return capitalised.map((line) => line.replaceAll("`", "") + (/[.?]$/.test(line) ? "" : ".")).join(" ");
}

/**
 * @param {string} text
 * @param {boolean} isError
 */
export function notify(text, isError = false) {
  write(element("notice"), asSentences(text), isError ? "bad" : "");
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => write(element("notice"), ""), isError ? 2 * NOTICE_MS : NOTICE_MS);
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} settings
 */
export function contextOf(canvas, settings = {}) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("this browser cannot draw");
  return context;
}

/**
 * Puts a file among the browser's downloads.
 * @param {Blob} file
 * @param {string} name
 */
export function download(file, name) {
  const link = Object.assign(make("a"), { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
