// Loaded before a program that reads n. See driver_host.py for what it says.
const counts = (globalThis.guessbench = new (require("./counter.cjs"))());
process.on("exit", () => require("fs").writeSync(2, `\nguessbench counted ${counts.steps} ${counts.calls}\n`));
