// Runs `python -c CODE` in Pyodide, on the current folder and our input.
// It loads no package, so it fetches nothing.
const { loadPyodide } = require("pyodide");

loadPyodide().then((pyodide) => {
  pyodide.mountNodeFS("/work", process.cwd());
  pyodide.FS.chdir("/work");
  // Pyodide's own process_time is the wall clock.
  pyodide.pyimport("time").process_time = () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  };
  pyodide.pyimport("sys").argv = pyodide.toPy(["-c"]);
  pyodide.runPython(process.argv[2]);
});
