import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { button, link, live, test, type } from "./site";

const COIN = "title: Coin\nlet: {p: 0.5}\nstages:\n  - name: Toss\n    branches: {H: p, T: rest}  # mine\n";

test("the first live figure takes under 10 MB, and follows the text and the controls", async ({ page }) => {
  const fetched = new Set<string>();
  page.on(
    "request",
    (request) => request.url().startsWith("http") && fetched.add(new URL(request.url()).pathname),
  );
  await page.goto("");
  await expect(page.locator(".canvas svg")).toContainText("Will it rain?");
  const figure = await live(page);
  const sizes = [...fetched].map(
    (path) => gzipSync(readFileSync(`..${path.replace(/\/$/, "/index.html")}`)).length,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(10_000_000);

  await expect(page.locator("summary").nth(1)).toContainText("0.7273");
  await page.getByLabel("Reverse").check();
  await page.getByLabel("Language").selectOption("de");
  await expect(figure).toContainText("0,55");
  await button(page, "More").click();
  await button(page, "Reset all").click();
  await page.keyboard.press("Escape");

  await type(page, COIN);
  await page.getByRole("slider", { name: "p" }).press("ArrowRight");
  await expect(figure).toContainText("0.49");
  await expect(page.locator(".cm-content")).toContainText("{p: 0.51}");

  await type(page, COIN.replace("rest", "rset"));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("rset");
  await expect(figure).toContainText("0.49");

  await type(page, `${COIN}    `);
  await page.keyboard.type("repe");
  await page.getByRole("option", { name: "repeat" }).click();
  await page.keyboard.type("2");
  await expect(figure).toContainText("Toss 2");
});

test("a tree is built by clicks, and work outlives reloads, links and other tabs", async ({
  page,
  context,
}) => {
  await page.goto(link("edit", COIN));
  const figure = await live(page);
  await button(page, "Change the number of H").click();
  await expect(page.getByLabel("Probability of H")).toBeFocused();
  await page.keyboard.type("0.3");
  await button(page, "+ Add a branch").click();
  await page.keyboard.type("edge");
  await page.getByLabel("Probability of the new branch").fill("0.9");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").locator(".problems")).toBeVisible();
  await page.getByLabel("Probability of the new branch").fill("0.1");
  await page.keyboard.press("Enter");
  await expect(figure).toContainText("0.6");
  await button(page, "+ Add a stage").click();
  await page.getByLabel("Name", { exact: true }).fill("Call");
  await page.getByLabel("Outcomes").fill("right, wrong");
  await button(page, "Done").click();
  await expect(figure).toContainText("0.15");
  await expect(page.locator(".cm-content")).toContainText("{H: p, T: rest, edge: 0.1}  # mine");

  const other = await context.newPage();
  await other.goto("");
  await expect(other.locator(".cm-content")).toContainText("Call");
  await type(other, COIN.replace("Coin", "Other tab"));
  await expect((await live(other)).first()).toContainText("Other tab");
  await other.close();

  await page.reload();
  await expect(page.locator(".cm-content")).toContainText("Call");
  await type(page, COIN.replace("Coin", "This tab"));
  await expect(page.locator(".answers")).toBeVisible();
  await page.goto(link("edit", COIN.replace("Coin", "Linked")));
  await expect(page.locator(".cm-content")).toContainText("Linked");
  await button(page, "Examples and my work").click();
  await expect(page.locator(".drafts li")).toContainText(["This tab", "Other tab"]);
});

test("branches and stages are removed by clicks, and a pick has a slider", async ({ page }) => {
  const text = `let: {n: {pick: 2..7}}
stages:
  - {name: Ball, weights: {red: n, green: 4, blue: 8}}
  - {name: Coin, branches: [H, T]}
questions: [P(red), P(H)]`;
  await page.goto(link("edit", text));
  await live(page);
  await button(page, "Change the number of red").click();
  await button(page, "Remove green").click();
  await button(page, "Done").click();
  await expect(page.locator(".cm-content")).toContainText("{red: n, blue: 8}");
  await button(page, "− Remove Coin").click();
  await expect(page.locator(".notice")).toContainText("removed too (1)");
  await page.getByRole("slider", { name: "n" }).press("ArrowRight");
  await expect(page.locator("summary")).toContainText(["0.2727"]);
  await button(page, "Undo").click();
  await expect(page.locator(".cm-content")).toContainText("P(H)");
  await expect(page.locator(".cm-content")).toContainText("{pick: 2..7}");
});

test("files go out and come in, and libraries load when they are needed", async ({ page }) => {
  await page.goto("");
  const figure = await live(page);
  const marks = {
    SVG: "<svg",
    PNG: "IHDR",
    TikZ: "tikzpicture",
    PDF: "%PDF",
    Worksheet: "%PDF",
    "Answer key": "%PDF",
  };
  for (const [name, mark] of Object.entries(marks)) {
    await button(page, "Download").click();
    const [file] = await Promise.all([
      page.waitForEvent("download"),
      button(page, new RegExp(`^${name} `)).click(),
    ]);
    expect(readFileSync(await file.path(), "latin1")).toContain(mark);
  }
  await button(page, "Copy picture").click();
  await expect(page.locator(".notice")).toContainText("copied");

  await page.getByLabel("Open").setInputFiles("../trees/biased-coin.yaml");
  await expect(page.locator("summary").first()).toBeVisible();
  const [saved] = await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
  expect(readFileSync(await saved.path())).toEqual(readFileSync("../trees/biased-coin.yaml"));
  await page.getByLabel("Open").setInputFiles("../trees/normal-areas.yaml");
  await expect(await live(page)).toContainText("area");
  await page.getByLabel("Open").setInputFiles("../trees/deuce.yaml");
  await expect(figure).toContainText("deuce");
  await page.getByLabel("View").selectOption("states");
  await expect(page.locator("main > .problems")).toContainText("needs the installed probtree command");
});

test("a slow query can be stopped", async ({ page }) => {
  await page.goto(link("edit", "stages: [{name: Die, branches: 1..20, repeat: 400}]"));
  const figure = await live(page);
  await page.getByLabel("Your own question").fill("P(sum(Die) = 4000 and max(Die) = 19)");
  await page.keyboard.press("Enter");
  await button(page, "Stop").click();
  await expect(page.locator(".answers .problems")).toContainText("stopped");
  await type(page, COIN);
  await expect(figure).toContainText("Toss");
});

test("a link's text stays text, and a bad link is refused", async ({ page }) => {
  const markup = "</text><img src=x onerror=alert(1)>";
  const text = `title: ${markup}\ntext: ${markup}\nstages: [{name: S, branches: [a, b]}]\nlabels: {a: ${markup}}`;
  await page.goto(link("edit", text));
  await expect(await live(page)).toContainText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);
  await button(page, "Share").click();
  await expect(page.getByLabel("Practice link")).toHaveValue(/#practice=/);
  await page.goto(await page.getByLabel("Practice link").inputValue());
  await expect(page.locator(".wording")).toHaveText(markup);
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  for (const bad of [
    link("edit", COIN).slice(0, -9),
    link("edit", "#".repeat(2e6)),
    link("edit", COIN, { a: [] }),
  ]) {
    await page.goto("about:blank");
    await page.goto(bad);
    await expect(page.locator(".notice")).toContainText("not opened");
  }
});
