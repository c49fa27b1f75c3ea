import "./python/client"; // Python starts while the rest of the page loads.
import { render } from "preact";
import { modeOf, workIn } from "./links";

const mode = modeOf(location.hash);
const work = mode && (await workIn(location.hash));

addEventListener("hashchange", () => location.reload());

if (mode === "practice") {
  const { Practice } = await import("./practice/Practice");
  render(<Practice work={work} />, document.body);
} else {
  const { Editor, openLink } = await import("./editor/Editor");
  if (mode) openLink(work);
  render(<Editor />, document.body);
}
