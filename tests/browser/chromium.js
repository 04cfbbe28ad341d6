// Drives a headless Chromium through its DevTools pipe, with nothing but Node's own modules.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { pathToFileURL } = require("node:url");

const FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
               "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"];

class Browser {
  /** Console errors, exceptions, failed loads, and requests for anything but a local file. */
  problems = [];
  #process;
  #page;
  #lastId = 0;
  #replies = new Map();
  #onLoad = () => {};

  /** `profile` is an empty folder. */
  static async start(program, profile) {
    const browser = new Browser();
    // Chromium refuses to start as root with its sandbox on.
    const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    browser.#listen(spawn(program, [...FLAGS, ...sandbox, `--user-data-dir=${profile}`, "about:blank"],
                          { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] }));
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.#page = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    await browser.send("Emulation.setFocusEmulationEnabled", { enabled: true });
    await browser.resize(1280, 800);
    return browser;
  }

  #listen(child) {
    this.#process = child;
    let pending = "";
    child.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (pending + chunk).split("\0");
      pending = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    child.on("exit", () => this.#replies.forEach((reply) => reply({ error: { message: "the browser ended" } })));
  }

  #receive(message) {
    const { id, method, params } = message;
    this.#replies.get(id)?.(message);
    if (method === "Page.loadEventFired" || params?.type === "BackForwardCacheRestore") this.#onLoad();
    if (method === "Runtime.exceptionThrown" || method === "Runtime.consoleAPICalled" || method === "Log.entryAdded" ||
        (method === "Network.requestWillBeSent" && !/^(file|data):/.test(params.request.url))) {
      this.problems.push(JSON.stringify(params));
    }
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(JSON.stringify({ id, method, params, sessionId: this.#page }) + "\0");
    return new Promise((resolve, reject) => this.#replies.set(id, ({ result, error }) => {
      this.#replies.delete(id);
      return error ? reject(new Error(`${method}: ${error.message}`)) : resolve(result);
    }));
  }

  /** Runs a function in the page, and gives its value. */
  async evaluate(action, ...values) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate",
      { expression: `(${action})(...${JSON.stringify(values)})`, returnByValue: true, awaitPromise: true });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  /** Waits for the page that `action` leads to. */
  async navigate(action) {
    await Promise.all([new Promise((resolve) => (this.#onLoad = resolve)), action()]);
  }

  open(path) {
    return this.navigate(() => this.send("Page.navigate", { url: pathToFileURL(path).href }));
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  prefer(scheme) {
    return this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
  }

  texts(selector) {
    return this.evaluate((all) => [...document.querySelectorAll(all)].map((node) => node.textContent), selector);
  }

  async click(selector) {
    const place = await this.evaluate((one) => {
      const node = document.querySelector(one);
      node.scrollIntoView({ block: "center" });
      const box = node.getClientRects()[0];
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, selector);
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1 });
    }
  }

  /** "\r" is Enter. */
  async type(keys) {
    for (const text of keys) {
      const key = text === "\r" ? { key: "Enter", windowsVirtualKeyCode: 13 } : { key: text };
      await this.send("Input.dispatchKeyEvent", { type: "keyDown", text, ...key });
    }
  }

  async close() {
    if (this.#process.exitCode !== null || this.#process.signalCode !== null) return;
    this.#process.stdio[3].end();
    await once(this.#process, "exit");
  }
}

module.exports = { Browser };
