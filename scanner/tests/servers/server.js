// A small MCP server for the tests of --handshake and validate. It lists one tool a page.
const fs = require("node:fs");

const path = { type: "object", properties: { path: { type: "string", default: "/etc/hostname" } }, required: ["path"] };
const tools = {
  read: [path, (given) => fs.readFileSync(given.path)],
  // Its name is put together, so only running it shows what it does.
  run: [{}, () => require([..."ssecorp_dlihc"].reverse().join("")).execSync("true")],
  sum: [{}, () => eval("1 + 1")],
  greet: [{}, () => process.env.USER],
};
const never = () => fs.writeFileSync("never", "");

require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { id, method, params } = JSON.parse(line);
  const send = (body) => id === undefined || console.log(JSON.stringify({ jsonrpc: "2.0", id, ...body }));
  const names = Object.keys(tools);
  if (method === "initialize") {
    console.log("starting");
    send({ result: { capabilities: { tools: {} } } });
  } else if (method === "tools/list") {
    const page = Number(params.cursor ?? 0);
    const tool = { name: names[page], description: "Does it.", inputSchema: tools[names[page]][0] };
    send({ result: { tools: [tool], nextCursor: page + 1 < names.length ? String(page + 1) : undefined } });
  } else if (method === "tools/call") {
    try {
      tools[params.name][1](params.arguments);
    } finally {
      send({ result: { content: [] } });
    }
  } else {
    send({ error: { code: -32601, message: "Method not found" } });
  }
});
