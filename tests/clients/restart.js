// Usage: node restart.js ENTRY_JSON RUN_JSON REFUSED_CALLS_JSON
// Starts a run with the official TypeScript client, kills the server, and asks a new one for the run.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [entry, run, refusedCalls] = process.argv.slice(2).map((text) => JSON.parse(text));

async function connect() {
  const client = new Client({ name: "silab-tests", version: "1" });
  const transport = new StdioClientTransport({ ...entry, cwd: "/" });
  await client.connect(transport);
  await client.listTools();
  return { client, pid: transport.pid };
}

const first = await connect();
const started = await first.client.callTool({ name: "start_run", arguments: run });
process.kill(first.pid, "SIGKILL");
await first.client.close();

const { client } = await connect();
const { run_id } = started.structuredContent;
const finished = await client.callTool({ name: "get_run", arguments: { run_id, wait: 40 } });
const refused = [];
for (const [name, given] of refusedCalls) {
  refused.push(await client.callTool({ name, arguments: given }));
}
console.log(JSON.stringify({ started, finished, refused }));
await client.close();
