// The button that makes a glitch report.

import { downloadFrom } from "./daemon.js";
import { button, notify } from "./page.js";

export function offerReport() {
  button("report").addEventListener("click", async () => {
    const time = new Date().toLocaleString("sv").replace(/\D/g, "-");
    button("report").disabled = true;
    notify("making the report");
    await downloadFrom("report", `tabletide-report-${time}.zip`);
    button("report").disabled = false;
  });
}
