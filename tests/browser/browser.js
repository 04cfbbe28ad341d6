// What the tests do with a browser, whichever it is. chromium.js and firefox.js supply the rest.
"use strict";

const { mkdirSync } = require("node:fs");
const { setTimeout: pause } = require("node:timers/promises");
const { pathToFileURL } = require("node:url");

const PATIENCE_MS = 30_000;

class Browser {
  /** Console errors, exceptions, failed loads, and requests for anything but a local file. Only Chromium tells. */
  problems = [];
  #visits = 0;

  /** `program` is Chromium or Firefox, and `profile` a new folder. */
  static async start(program, profile) {
    mkdirSync(profile, { recursive: true });
    const browser = await require(/firefox/.test(program) ? "./firefox.js" : "./chromium.js").launch(program, profile);
    await browser.resize(1280, 800);
    return browser;
  }

  /** Waits until a function in the page gives something true. It may fail meanwhile, as the page is replaced. */
  async until(action, ...values) {
    let failure;
    for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await pause(10)) {
      const value = await this.evaluate(action, ...values).catch((error) => void (failure = error));
      if (value) return value;
    }
    throw new Error(`waited in vain for ${action}\n${this.problems.join("\n")}`, { cause: failure });
  }

  /** Waits until what has happened is drawn. */
  settle() {
    return this.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => done()))));
  }

  /** Waits for the page that `action` leads to. */
  async navigate(action) {
    const visit = String(++this.#visits);
    await this.evaluate((mark) => (document.documentElement.dataset.visit = mark), visit);
    await action();
    await this.until((mark) => document.documentElement.dataset.visit !== mark &&
                               Boolean(document.querySelector("main[data-ready]")), visit);
    await this.settle();
  }

  /** `rest` is a query or a fragment. */
  async open(path, rest = "") {
    await this.visit("about:blank");
    await this.navigate(() => this.visit(pathToFileURL(path).href + rest));
  }

  follow(selector) {
    return this.navigate(() => this.click(selector));
  }

  texts(selector) {
    return this.evaluate((all) => [...document.querySelectorAll(all)].map((node) => node.textContent.trim()), selector);
  }

  async click(selector) {
    await this.evaluate((one) => document.querySelector(one).scrollIntoView({ block: "center" }), selector);
    await this.settle();
    await this.clickAt(await this.evaluate((one) => {
      const box = document.querySelector(one).getClientRects()[0];
      return { x: Math.round(box.x + box.width / 2), y: Math.round(box.y + box.height / 2) };
    }, selector));
  }

  /** "\r" is Enter, "\t" is Tab, and "\b" is Shift and Tab. */
  async type(keys) {
    for (const key of keys) await this.press(key);
  }

  /** The list that a <select> opens is not part of the page, so this does what a click in it would. */
  select(id, value) {
    return this.evaluate((which, wanted) => {
      const select = Object.assign(document.getElementById(which), { value: wanted });
      for (const type of ["input", "change"]) select.dispatchEvent(new Event(type));
    }, id, value);
  }
}

module.exports = { Browser };
