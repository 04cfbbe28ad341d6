// Drives a headless Chromium through its DevTools pipe, with nothing but Node's own modules.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { Browser } = require("./browser.js");

const FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
               "--disable-component-update", "--disable-sync", "--remote-debugging-pipe"];

const KEYS = {
  "\r": { key: "Enter", text: "\r", windowsVirtualKeyCode: 13 },
  "\t": { key: "Tab", windowsVirtualKeyCode: 9 },
  "\b": { key: "Tab", windowsVirtualKeyCode: 9, modifiers: 8 },
};

class Chromium extends Browser {
  #process;
  #page;
  #lastId = 0;
  #replies = new Map();
  #onLoad = () => {};

  static async launch(program, profile) {
    const browser = new Chromium();
    // Chromium refuses to start as root with its sandbox on.
    const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    browser.#listen(spawn(program, [...FLAGS, ...sandbox, `--user-data-dir=${profile}`, "about:blank"],
                          { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] }));
    const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
    browser.#page = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await browser.send(`${domain}.enable`);
    await browser.send("Emulation.setFocusEmulationEnabled", { enabled: true });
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
    if (method === "Page.loadEventFired") this.#onLoad();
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

  async visit(url) {
    await Promise.all([new Promise((resolve) => (this.#onLoad = resolve)), this.send("Page.navigate", { url })]);
  }

  resize(width, height) {
    return this.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile: false });
  }

  prefer(scheme) {
    return this.send("Emulation.setEmulatedMedia", { features: [{ name: "prefers-color-scheme", value: scheme }] });
  }

  async clickAt(place) {
    for (const type of ["mousePressed", "mouseReleased"]) {
      await this.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1 });
    }
  }

  async press(text) {
    const key = KEYS[text] ?? { key: text, text };
    await Promise.all(["keyDown", "keyUp"].map((type) => this.send("Input.dispatchKeyEvent", { type, ...key })));
  }

  /** The window as a PNG. */
  async screenshot() {
    return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
  }

  async close() {
    if (this.#process.exitCode !== null || this.#process.signalCode !== null) return;
    this.#process.stdio[3].end();
    await once(this.#process, "exit");
  }
}

module.exports = Chromium;
