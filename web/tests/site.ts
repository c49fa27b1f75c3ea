import { deflateSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";

/** Every test fails on an uncaught error, a breach of the security policy, or a request to another host. */
export const test = base.extend({
  context: async ({ context, baseURL }, use) => {
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.url().startsWith("blob:") && !request.url().startsWith(`${baseURL}`))
        faults.push(request.url());
    });
    await use(context);
    expect(faults).toEqual([]);
  },
});

export function link(mode: string, text: string, options = {}) {
  return `#${mode}=${deflateSync(JSON.stringify({ text, options })).toString("base64url")}`;
}

export function button(page: Page, name: string | RegExp) {
  return page.getByRole("button", { name, exact: true });
}

export async function live(page: Page) {
  await page.waitForSelector("[data-live=true]");
  return page.locator(".canvas svg");
}

export async function type(page: Page, text: string) {
  await page.getByRole("textbox", { name: "The scenario" }).press("ControlOrMeta+a");
  await page.keyboard.press("Backspace");
  await page.keyboard.insertText(text);
}
