// Writes the committed bundle. With --check, fails if that bundle is stale.
import { readFileSync, writeFileSync } from "node:fs";
import { build, transform } from "esbuild";

const BUNDLE = new URL("../python/localergm/widgets/bundle.js", import.meta.url);
const MOST_BYTES = 150_000;

// The ISC licence asks that its notice travel with the code.
const notices = ["d3-array", "d3-format"].map(
  (name) => `/*! ${name}\n${readFileSync(`node_modules/${name}/LICENSE`, "utf8")}*/`,
);

/** A style sheet is imported as text, for the shadow root. */
async function styleText({ path }) {
  const { code } = await transform(readFileSync(path), { loader: "css", minify: true });
  return { contents: code, loader: "text" };
}

const { outputFiles } = await build({
  entryPoints: ["src/index.ts"],
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  plugins: [{ name: "style sheets", setup: (on) => on.onLoad({ filter: /\.css$/ }, styleText) }],
  banner: { js: "// Generated from widget/src by `npm run build`." },
  footer: { js: notices.join("\n") },
  write: false,
});
const [{ text, contents }] = outputFiles;

if (contents.length > MOST_BYTES) {
  throw new Error(`The bundle has ${contents.length} bytes, over the limit of ${MOST_BYTES}.`);
}
if (!process.argv.includes("--check")) {
  writeFileSync(BUNDLE, text);
} else if (readFileSync(BUNDLE, "utf8") !== text) {
  throw new Error("The committed bundle is stale: run `npm run build` in widget/.");
}
