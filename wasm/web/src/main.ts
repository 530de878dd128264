import { startAssign } from "./assign.js";
import { startCards } from "./cards.js";
import { notify } from "./dom.js";
import { startFilters } from "./filters.js";
import { startIntake } from "./intake.js";
import { startTakeaway } from "./takeaway.js";
import { startTimeline } from "./timeline.js";
import { sentence } from "./words.js";

onunhandledrejection = (event) => notify(sentence(event.reason));
for (const button of document.querySelectorAll<HTMLElement>("dialog .close")) {
  button.onclick = () => button.closest("dialog")?.close();
}

startIntake();
startFilters();
startTimeline();
startCards();
startAssign();
startTakeaway();
