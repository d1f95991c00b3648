// Runs `python -c CODE ARGUMENT` in Pyodide, on the current folder. It loads no package, so it fetches nothing.
const { loadPyodide } = require("pyodide");

loadPyodide().then((pyodide) => {
  pyodide.mountNodeFS("/work", process.cwd());
  pyodide.FS.chdir("/work");
  // Pyodide's own process_time is the wall clock.
  pyodide.pyimport("time").process_time = () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  };
  pyodide.pyimport("sys").argv = pyodide.toPy(["-c", process.argv[3]]);
  pyodide.runPython(process.argv[2]);
});
