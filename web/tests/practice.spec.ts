import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { link, test } from "./site";

test.use({ viewport: { width: 390, height: 844 } });

test("a pupil practises on a phone by keyboard alone", async ({ page }) => {
  await page.goto(link("practice", readFileSync("../trees/rain.yaml", "utf8")));
  await expect(page.getByText("This is practice")).toBeVisible();
  for (const answer of [
    "3/5",
    "40%",
    "2/3",
    "0.9",
    "3/8",
    "0.625",
    "0.4",
    "1/5",
    "0.15",
    "1/4",
    "",
    "11/20",
  ]) {
    await page.keyboard.press("Tab");
    await page.keyboard.type(answer);
  }
  await page.keyboard.press("Enter");
  await expect(page.locator("input.correct")).toHaveCount(10);
  await expect(page.locator("input.wrong")).toHaveValue("0.9");
  for (const key of ["Tab", "Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  await expect(page.locator(".working")).toContainText("0.55");
  await page.keyboard.type("2/3");
  await page.keyboard.press("Enter");
  await expect(page.locator("#feedback-1")).toContainText("P(B | A)");
  const overflows = (element: Element) => element.scrollWidth > element.clientWidth;
  expect(await page.locator("html").evaluate(overflows)).toBe(false);
  expect(await page.locator(".tree").evaluate(overflows)).toBe(false);
});

test("new numbers are marked as their own, in the scenario's language", async ({ page }) => {
  const text = `language: fr
let: {n: {pick: 101..99999}}
text: Une urne contient {n} boules, dont une rouge.
stages: [{name: Boule, urn: {rouge: 1, autre: n - 1}}]
questions: [P(rouge)]`;
  await page.goto(link("practice", text));
  await expect(page.locator("html")).toHaveAttribute("lang", "fr");
  await page.locator("form input").fill("1/101");
  await page.keyboard.press("Enter");
  await expect(page.locator("form input")).toHaveClass("correct");
  await page.locator("header").getByRole("button").click();
  await expect(page.locator("form input")).toHaveValue("");
  const size = (await page.locator(".wording").innerText()).replace(/\D/g, "");
  await page.locator("form input").fill(`1/${size}`);
  await page.keyboard.press("Enter");
  await expect(page.locator("form input")).toHaveClass("correct");
  await page.reload();
  await expect(page.locator("form input")).toHaveValue(`1/${size}`);
  await expect(page.locator("form input")).toHaveClass("correct");
});
