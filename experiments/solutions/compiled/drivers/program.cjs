// Loaded before a program that reads n, to report its steps at exit as driver_host.py describes.
const counts = (globalThis.guessbench = new (require("./counter.cjs"))());
process.on("exit", () => require("fs").writeSync(2, `\nguessbench counted ${counts.steps} ${counts.calls}\n`));
