// Runs in every page, and says whether a text field has the focus. It keeps that while another panel is in front.
for (const kind of ["focusin", "focusout"]) {
  const report = () =>
    Reflect.get(globalThis, "tabletideWantsKeys")(`${document.activeElement?.matches(":read-write")}`);
  addEventListener(kind, () => setTimeout(report), true);
}
