// The counter of steps, which the edited code calls. See driver_host.py for what it says.
"use strict";

const BROKEN_OFF = 113;
const exit = process.exit.bind(process); // the driver takes the usual one away from the solution

class Counter {
  steps = 0;
  calls = 0;
  mostSteps = Number(process.env.GUESSBENCH_MOST_STEPS);

  step() {
    if (++this.steps > this.mostSteps && this.mostSteps > 0) exit(BROKEN_OFF);
  }
}

module.exports = Counter;
