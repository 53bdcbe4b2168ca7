// A chat's side of an MCP App, for a browser: the official AppBridge, and a sandboxed frame. esbuild bundles it.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

window.host = async ({ html, result, capabilities, theme }) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "display: block; width: 100%; border: 0";
  document.body.style.margin = 0;
  document.body.replaceChildren(frame);

  const bridge = new AppBridge(null, { name: "a chat", version: "1" }, capabilities, { hostContext: { theme } });
  Object.assign(window, { bridge, saved: [] });
  bridge.onsizechange = ({ height }) => (frame.style.height = `${height}px`);
  bridge.ondownloadfile = async ({ contents }) => {
    window.saved.push(...contents);
    return {};
  };
  const initialized = new Promise((resolve) => (bridge.oninitialized = resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html;
  await initialized;
  await bridge.sendToolInput({ arguments: {} });
  await bridge.sendToolResult(result);
};
