// The step counter that the edited code calls. The protocol is described in driver_host.py.
"use strict";

const BROKEN_OFF = 113;
const exit = process.exit.bind(process); // saved, as the driver replaces process.exit

class Counter {
  steps = 0;
  calls = 0;
  mostSteps = Number(process.env.GUESSBENCH_MOST_STEPS);

  step() {
    if (++this.steps > this.mostSteps && this.mostSteps > 0) exit(BROKEN_OFF);
  }
}

module.exports = Counter;
