// The driver for JavaScript. Its protocol is described in driver_host.py.
"use strict";

const fs = require("fs");
const path = require("path");
const readline = require("readline");
const vm = require("vm");
const { createRequire } = require("module");
const { Readable } = require("stream");
const Counter = require("./counter.cjs");

const [file, home, copies, onlyCheck] = process.argv.slice(2);
const code = fs.readFileSync(file, "utf8");
// The author's modules load from our copies, which count steps. Packages and data are found in
// `home`, the folder of the author's file.
const requirers = [copies, home].map((folder) => createRequire(path.join(folder, "solution.js")));
const ownGlobals = new Set(Object.keys(globalThis));
const [requests, cpuUsage] = [process.stdin, process.cpuUsage];
let printed; // the last thing that the solution has logged

class MissingModule extends Error {}

function compile() {
  // Compile in this context. In a new one, every Math.max would be many times slower.
  return vm.compileFunction(code, ["guessbench", "require", "module", "exports"], { filename: "solution.js" });
}

function requireOwn(name) {
  for (const requirer of requirers) {
    try {
      return requirer(name);
    } catch (error) {
      if (error.code !== "MODULE_NOT_FOUND") throw error;
    }
  }
  throw new MissingModule(`it needs the module ${name}, which is neither among its files nor installed`);
}

function load() {
  for (const name of Object.keys(globalThis)) if (!ownGlobals.has(name)) delete globalThis[name];
  for (const name of Object.keys(require.cache)) delete require.cache[name];
  const solution = (globalThis.guessbench = new Counter());
  const module = { exports: {} };
  try {
    compile().call(module.exports, solution, requireOwn, module, module.exports);
  } catch (error) {
    solution.loadError = error;
  }
  return solution;
}

// Return the total time that this thread has waited for a core, or 0 if not on Linux.
function queueSeconds() {
  try {
    return fs.readFileSync("/proc/thread-self/schedstat", "utf8").split(" ")[1] / 1e9;
  } catch {
    return 0;
  }
}

async function call(solution, n, loops, mostSteps) {
  [solution.steps, solution.calls, solution.mostSteps, printed] = [0, 0, mostSteps, ""];
  const [queueStart, cpuStart, start] = [queueSeconds(), cpuUsage(), performance.now()];
  let answer;
  for (let done = 0; done < loops; done++) {
    const result = solution.call(n);
    const next = result instanceof Promise ? await result : result;
    if (done && next !== answer) return "differs";
    answer = next;
  }
  const [milliseconds, cpu, queued] = [performance.now() - start, cpuUsage(cpuStart), queueSeconds() - queueStart];
  const isNumber = typeof answer === "number" || typeof answer === "bigint";
  const shown = answer === undefined ? `undefined ${printed}` : isNumber ? answer : JSON.stringify(answer);
  return `returned ${milliseconds / 1e3} ${(cpu.user + cpu.system) / 1e6} ${queued} ${solution.steps} ${solution.calls} ${shown}`;
}

function describe(error) {
  if (error instanceof MissingModule) return `missing ${error.message}`;
  const line = /solution\.js:(\d+)/.exec(error?.stack);
  return `error ${error}${line ? ` (line ${line[1]})` : ""}`;
}

async function serve() {
  for (const name of Object.keys(console)) console[name] = (...values) => void (printed = values.at(-1));
  process.stdout.write = () => true;
  process.exit = () => {
    throw new Error("it called process.exit");
  };
  process.on("uncaughtException", () => {}); // from a demo's timer or promise
  // A demo that reads standard input must not get our requests.
  Object.defineProperty(process, "stdin", { value: Readable.from([]) });
  const readFile = fs.readFileSync;
  fs.readFileSync = (name, ...rest) => (name === 0 || name === "/dev/stdin" ? "" : readFile(name, ...rest));
  Object.defineProperty(globalThis, "_", { get: () => requireOwn("lodash"), set: value => Object.defineProperty(globalThis, "_", { value, writable: true }), configurable: true }); // as on LeetCode
  let warm;
  for await (const request of readline.createInterface({ input: requests })) {
    const [kind, ...numbers] = request.split(" ");
    const solution = kind === "warm" ? (warm ??= load()) : load();
    let reply;
    try {
      // Top-level code may fail only because we left a demo out, so then the call is tried anyway.
      if (solution.loadError && !solution.hadDemo) throw solution.loadError;
      reply = await call(solution, ...numbers.map(Number));
    } catch (error) {
      reply = describe((error instanceof ReferenceError && solution.loadError) || error);
    }
    fs.writeSync(1, reply.slice(0, 1000).replace(/\s/g, " ") + "\n");
  }
}

if (onlyCheck) compile();
else serve();
