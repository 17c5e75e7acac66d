// A saved landscape, to take home.

import "../words.js";

const path = `/landscapes/${encodeURIComponent(location.hash.slice(1))}`;
const picture = /** @type {HTMLImageElement} */ (document.querySelector("img"));

picture.onerror = () => {
  document.querySelector("main")?.setAttribute("hidden", "");
  document.querySelector("#problem")?.removeAttribute("hidden");
};
picture.src = `${path}.jpg`;
document.querySelector("#picture")?.setAttribute("href", `${path}.jpg`);
document.querySelector("#model")?.setAttribute("href", `${path}.stl`);
// Scanning another code changes only the end of the address.
window.onhashchange = () => location.reload();
