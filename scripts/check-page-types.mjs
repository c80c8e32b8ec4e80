// `tsc --checkJs` for the script that runs inside pages. Its parts share one function's scope, so
// they are checked as one module, and each error is traced back to its part.
import { readFileSync, readdirSync } from "node:fs";
import process from "node:process";
import ts from "typescript";
import { PAGE_FOLDER, UNCHECKED } from "./javascript-files.mjs";

const JOINED = `${PAGE_FOLDER}/joined.js`;
const OPTIONS = {
  allowJs: true,
  checkJs: true,
  noEmit: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ESNext,
  types: [],
};

let script = "export {}; /** @type {any} */ let VOCABULARY;\n";
const parts = [];
for (const name of readdirSync(PAGE_FOLDER)) {
  const path = `${PAGE_FOLDER}/${name}`;
  parts.push({ path, start: script.length });
  script += `${readFileSync(path, "utf8")}\n`;
}

const host = ts.createCompilerHost(OPTIONS);
host.readFile = (path) => (path === JOINED ? script : ts.sys.readFile(path));
const program = ts.createProgram([JOINED], OPTIONS, host);
const file = program.getSourceFile(JOINED);

// The parts are in alphabetical order here, and not in the order in which they run.
const USED_BEFORE_DECLARED = [2448, 2449];

for (const error of [
  ...program.getSyntacticDiagnostics(file),
  ...program.getSemanticDiagnostics(file),
]) {
  const part = parts.findLast(({ start }) => start <= error.start);
  if (UNCHECKED.includes(part.path) || USED_BEFORE_DECLARED.includes(error.code)) continue;
  const line = script.slice(part.start, error.start).split("\n").length;
  const message = ts.flattenDiagnosticMessageText(error.messageText, "\n");
  process.stderr.write(`${part.path}:${line}: ${message}\n`);
  process.exitCode = 1;
}
