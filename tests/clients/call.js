// Usage: node call.js legacy|auto CALLS_JSON (URL | COMMAND ARG...)
// Makes the calls, each [name, arguments], with the official TypeScript client, and prints what came back as JSON.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [mode, calls, target, ...args] = process.argv.slice(2);
const client = new Client({ name: "silab-tests", version: "1" }, { versionNegotiation: { mode } });
await client.connect(
  target.startsWith("http://")
    ? new StreamableHTTPClientTransport(new URL(target))
    : new StdioClientTransport({ command: target, args }),
);

// Having listed the tools, the client checks each result against its schema.
const { tools } = await client.listTools();
const results = {};
for (const [name, given] of JSON.parse(calls)) {
  results[name] = await client.callTool({ name, arguments: given });
}
const prompt = await client.getPrompt({ name: "audit_model", arguments: {} });
const resource = await client.readResource({ uri: "silab://protocols" });
const version = client.getNegotiatedProtocolVersion();
console.log(JSON.stringify({ version, tools: tools.map((tool) => tool.name), results, prompt, resource }));
await client.close();
