// Runs a script in just-bash, with its limits lifted. The CPU time of the script alone goes to standard error.
const { Bash } = require("just-bash");

const limits = ["maxCommandCount", "maxLoopIterations", "maxAwkIterations", "maxSedIterations", "maxWorkUnits"];
const shell = new Bash({ executionLimits: Object.fromEntries(limits.map((name) => [name, 1e9])) });
const start = process.cpuUsage();
shell.exec(process.argv[2]).then(({ stdout, stderr }) => {
  const { user, system } = process.cpuUsage(start);
  process.stdout.write(stdout);
  console.error(`${stderr}\n${(user + system) / 1e6}`);
});
