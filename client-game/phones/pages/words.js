// The table's language. A phrase is known by its English text.

/** @type {{ code: string, words: Record<string, string> }} */
const language = await fetch("/language.json")
  .then((answer) => answer.json())
  .catch(() => ({ code: "en", words: {} }));
const words = new Map(Object.entries(language.words));

/**
 * Translates a phrase. `{}` takes the next value, and `{2}` the second.
 * @param {string} english
 * @param {...(string | number)} values
 * @returns {string}
 */
export function tr(english, ...values) {
  let next = 0;
  return (words.get(english) ?? english).replace(
    /\{([1-9]?)\}/g,
    (_, number) => `${values[number ? number - 1 : next++] ?? ""}`,
  );
}

document.documentElement.lang = language.code;
for (const element of document.querySelectorAll("[data-words]"))
  element.textContent = tr(element.textContent?.trim() ?? "");
