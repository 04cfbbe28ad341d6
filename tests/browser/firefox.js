// Drives a headless Firefox through Marionette, on a local port that it picks, with nothing but Node's own modules.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { existsSync, readFileSync, writeFileSync } = require("node:fs");
const { connect } = require("node:net");
const { join } = require("node:path");
const { setTimeout: pause } = require("node:timers/promises");
const { Browser } = require("./browser.js");

// The pages are local files, so the browser needs no network.
const PREFERENCES = {
  "marionette.port": 0,
  "network.dns.disabled": true,
  "network.proxy.type": 0,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "dom.ipc.processPrelaunch.enabled": false,
};
const SHIFT = "\uE008";
const KEYS = { "\r": ["\uE007"], "\t": ["\uE004"], "\b": [SHIFT, "\uE004"] };

class Firefox extends Browser {
  #process;
  #socket;
  #lastId = 0;
  #replies = new Map();

  static async launch(program, profile) {
    const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
    writeFileSync(join(profile, "user.js"), lines.join(""));
    const browser = new Firefox();
    browser.#process = spawn(program, ["--headless", "--marionette", "--no-remote", "--profile", profile],
                             { stdio: "ignore", env: { ...process.env, HOME: profile } });
    const portFile = join(profile, "MarionetteActivePort");
    const port = () => existsSync(portFile) && Number(readFileSync(portFile, "utf8"));
    for (let tries = 0; !port(); ++tries, await pause(100)) {
      if (tries < 1200 && browser.#process.exitCode === null) continue;
      browser.#process.kill();
      throw new Error("Firefox did not start");
    }
    browser.#listen(connect(port(), "127.0.0.1"));
    await browser.#send("WebDriver:NewSession");
    return browser;
  }

  // A message is its length in bytes, a colon, and JSON.
  #listen(socket) {
    this.#socket = socket.setNoDelay();
    let pending = Buffer.alloc(0);
    socket.on("data", (chunk) => {
      pending = Buffer.concat([pending, chunk]);
      for (let colon; (colon = pending.indexOf(":")) > 0;) {
        const end = colon + 1 + Number(pending.toString("ascii", 0, colon));
        if (pending.length < end) return;
        const message = JSON.parse(pending.toString("utf8", colon + 1, end));
        pending = pending.subarray(end);
        if (Array.isArray(message)) this.#replies.get(message[1])(message[2], message[3]);
      }
    });
    socket.on("close", () => this.#replies.forEach((reply) => reply({ message: "the browser ended" })));
  }

  #send(command, parameters = {}) {
    const id = ++this.#lastId;
    const text = JSON.stringify([0, id, command, parameters]);
    this.#socket.write(`${Buffer.byteLength(text)}:${text}`);
    return new Promise((resolve, reject) => this.#replies.set(id, (error, result) => {
      this.#replies.delete(id);
      return error ? reject(new Error(`${command}: ${error.message}`)) : resolve(result?.value);
    }));
  }

  #perform(type, actions) {
    return this.#send("WebDriver:PerformActions", { actions: [{ type, id: type, actions }] });
  }

  /** Runs a function in the page, and gives its value. */
  evaluate(action, ...values) {
    return this.#send("WebDriver:ExecuteScript", { script: `return (${action})(...arguments)`, args: values });
  }

  visit(url) {
    return this.#send("WebDriver:Navigate", { url });
  }

  resize(width, height) {
    return this.#send("WebDriver:SetWindowRect", { width, height });
  }

  clickAt(place) {
    return this.#perform("pointer",
      [{ type: "pointerMove", ...place }, { type: "pointerDown", button: 0 }, { type: "pointerUp", button: 0 }]);
  }

  press(text) {
    const keys = KEYS[text] ?? [text];
    return this.#perform("key", ["keyDown", "keyUp"].flatMap((type) => keys.map((value) => ({ type, value }))));
  }

  /** The window as a PNG. */
  async screenshot() {
    return Buffer.from(await this.#send("WebDriver:TakeScreenshot", { full: false }), "base64");
  }

  async close() {
    if (this.#process.exitCode !== null || this.#process.signalCode !== null) return;
    const ended = once(this.#process, "exit");
    await this.#send("Marionette:Quit", { flags: ["eForceQuit"] }).catch(() => this.#process.kill());
    this.#socket.destroy();
    await ended;
  }
}

module.exports = Firefox;
