#!/usr/bin/env node
// Starts the binary that npm installed for this system. The hooks that init writes call that binary directly.
"use strict";
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const name = `parecer-${process.platform}-${process.arch}`;
let binary;
try {
  binary = require.resolve(`${name}/bin/parecer${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  console.error(`error: the package ${name} is missing. Run "npm install --include=optional".`);
  console.error(`erro: falta o pacote ${name}. Execute "npm install --include=optional".`);
  process.exit(17);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// The terminal sends Ctrl-C to the binary too, which must have time to clean up.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`error: ${error.message}`);
  process.exit(17);
});
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
