// The page as an MCP App. It starts empty, in a chat's frame, and a tool's result brings what it shows.

const APPS_VERSION = "2026-01-26";
const NO_SUCH_METHOD = -32601;

class Chat {
  constructor(main) {
    this.main = main;
    this.asked = new Map(); // by a request's id, what takes its result
    this.capabilities = {};
    addEventListener("message", (event) => event.source === parent && this.receive(event.data));
  }

  async connect() {
    const host = await this.request("ui/initialize", {
      protocolVersion: APPS_VERSION,
      appInfo: { name: "silab", version: this.main.dataset.version },
      appCapabilities: {},
    });
    this.capabilities = host.hostCapabilities ?? {};
    this.follow(host.hostContext);
    this.send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(() => this.tellHeight()).observe(document.body);
  }

  send(message) {
    parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  }

  request(method, params) {
    const id = this.asked.size + 1;
    return new Promise((resolve) => {
      this.asked.set(id, resolve);
      this.send({ id, method, params });
    });
  }

  receive(message) {
    if (message?.jsonrpc !== "2.0") return;
    const { id, method, params } = message;
    if (!method) this.asked.get(id)?.(message.result ?? {});
    else if (method === "ui/notifications/tool-result") this.show(params);
    else if (method === "ui/notifications/host-context-changed") this.follow(params);
    else if (method === "ping" || method === "ui/resource-teardown") this.send({ id, result: {} });
    else if (id !== undefined) this.send({ id, error: { code: NO_SUCH_METHOD, message: "Method not found" } });
  }

  follow(context) {
    if (context?.theme) document.documentElement.dataset.theme = context.theme;
  }

  tellHeight() {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    this.send({ method: "ui/notifications/size-changed", params: { height } });
  }

  // A result with no page, such as that of a run that is still going, takes no room.
  async show(result) {
    const packed = result._meta?.[this.main.dataset.pageKey];
    // The server's templates have escaped every text in it.
    this.main.innerHTML = packed ? await unpacked(packed) : "";
    // A conversation has room for the answer, and for the rest on request.
    for (const section of this.main.querySelectorAll(".opening ~ details")) section.open = false;
    enliven(this.main, this.capabilities.downloadFile && ((name, file) => this.save(name, file)));
  }

  async save(name, file) {
    const [, blob] = (await dataAddress(file)).split(",");
    const resource = { uri: `file:///${encodeURIComponent(name)}`, mimeType: file.type, blob };
    await this.request("ui/download-file", { contents: [{ type: "resource", resource }] });
  }
}

// From gzip, in base64.
function unpacked(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
