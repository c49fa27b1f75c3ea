import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4179;

// A plain file server, with the site in a subfolder.
export default defineConfig({
  timeout: 240_000,
  expect: { timeout: 60_000 },
  testDir: "tests",
  workers: 1,
  reporter: "list",
  webServer: {
    command: `python3 -m http.server ${PORT} --bind 127.0.0.1 --directory ..`,
    port: PORT,
    stderr: "ignore",
  },
  use: {
    baseURL: `http://127.0.0.1:${PORT}/site/`,
    permissions: ["clipboard-read", "clipboard-write"],
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
    },
  },
});
