// Usage: node bundle.js UNPACKED_FOLDER SETTINGS_JSON
// Prints the command that the official library makes of a bundle's manifest and a user's settings.
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";

const [extensionPath, settings] = process.argv.slice(2);
const manifest = JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8"));
const given = { manifest, extensionPath, systemDirs: {}, userConfig: JSON.parse(settings), pathSeparator: "/" };
console.log(JSON.stringify(await getMcpConfigForManifest(given)));
