import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { defineConfig } from "vite";

// Pyodide finds its parts by these names, and the fonts' licences must go with the fonts.
const COPIED = {
  pyodide: ["node_modules/pyodide/pyodide.asm.mjs", "node_modules/pyodide/pyodide.asm.wasm"],
  licences: ["../probtree/fonts/LICENSE-DejaVu.txt", "../probtree/fonts/LICENSE-Liberation.txt"],
};

export default defineConfig({
  base: "./",
  logLevel: "error",
  worker: { format: "es" },
  build: {
    outDir: "../site",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    license: { fileName: "licences/libraries.md" },
  },
  plugins: [
    {
      name: "copied-files",
      generateBundle() {
        for (const [folder, paths] of Object.entries(COPIED)) {
          for (const path of paths) {
            this.emitFile({
              type: "asset",
              fileName: `${folder}/${basename(path)}`,
              source: readFileSync(path),
            });
          }
        }
      },
    },
  ],
});
