import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { test as base, expect, type Locator, type Page } from "@playwright/test";

import { PASSWORD, Server } from "./server";

export { expect };

/** The page, in the words that a person would use for its parts. */
export class App {
  readonly conversation: Locator;
  readonly panel: Locator;
  readonly figures: Locator;
  readonly dialog: Locator;
  readonly stage: Locator;

  constructor(
    readonly page: Page,
    readonly server: Server,
  ) {
    this.conversation = page.getByRole("log", { name: "Conversation" });
    this.panel = page.getByRole("region", { name: /^Plan (Ready|blocked)$/ });
    this.dialog = page.getByRole("dialog");
    this.stage = page.getByRole("main");
    this.figures = page.getByRole("figure");
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  figure(name: string | RegExp): Locator {
    return this.page.getByRole("figure", { name, exact: true });
  }

  /** The mark of a chart whose key is `key`. Its accessible name goes on with its value. */
  mark(chart: string | RegExp, key: string): Locator {
    return this.figure(chart).getByRole("button", { name: `${key}: ` });
  }

  async choose(label: string | RegExp, files: Record<string, string>): Promise<void> {
    const payloads = Object.entries(files).map(([name, text]) => ({ name, mimeType: "", buffer: Buffer.from(text) }));
    await this.page.getByLabel(label).setInputFiles(payloads);
  }

  async add(files: Record<string, string>): Promise<void> {
    await this.choose(/^(Choose files|Add data)$/, files);
    for (const name of Object.keys(files)) await expect(this.conversation).toContainText(`Added ${name}`);
  }

  async say(text: string): Promise<void> {
    const box = this.page.getByRole("textbox", { name: "Message" });
    await box.fill(text);
    await box.press("Enter");
    await expect(box).toHaveValue("");
  }

  /** Asks in Act mode, and waits until the request has been built and reviewed. */
  async act(text: string): Promise<void> {
    const reports = this.conversation.locator(".report");
    const before = await reports.count();
    await this.button("Act").click();
    await this.say(text);
    await expect(reports).toHaveCount(before + 1);
  }

  /** Opens a dialog by its button, sets the labelled boxes and lists in order, and saves. */
  async submit(opener: string, fields: Record<string, string>, action = "Save"): Promise<void> {
    await this.button(opener).click();
    await this.fill(this.dialog, fields);
    await this.dialog.getByRole("button", { name: action }).click();
    await expect(this.dialog).toBeHidden();
  }

  async fill(within: Locator, fields: Record<string, string>): Promise<void> {
    for (const [name, value] of Object.entries(fields)) {
      const list = within.getByRole("combobox", { name });
      const field = list.or(within.getByRole("textbox", { name }));
      await expect(field).toBeVisible();
      await ((await list.isVisible()) ? field.selectOption({ label: value }) : field.fill(value));
    }
  }

  /** The text of a column of the table within `within`, counted from 1. */
  cells(within: Locator, column: number): Locator {
    return within.locator(`tbody tr > :nth-child(${column})`);
  }

  /** Picks an item of a widget's menu. */
  async menu(widget: string | RegExp, item: string): Promise<void> {
    await this.figure(widget).getByRole("button", { name: "Widget menu" }).click();
    await this.figure(widget).getByRole("button", { name: item, exact: true }).click();
  }

  /** Drags from the middle of one thing to the middle of another, and then by some pixels more. */
  async drag(from: Locator, to: Locator, [across, down]: [number, number] = [0, 0]): Promise<void> {
    await from.hover();
    const box = await to.boundingBox();
    if (!box) throw new Error("There is nothing to drag to");
    await this.page.mouse.down();
    await this.page.mouse.move(box.x + box.width / 2 + across, box.y + box.height / 2 + down, { steps: 6 });
    await this.page.mouse.up();
  }

  async download(start: () => Promise<void>): Promise<{ name: string; bytes: Buffer }> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), start()]);
    return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
  }

  async logIn(name: string, password: string = PASSWORD): Promise<void> {
    await this.page.getByLabel("Name", { exact: true }).fill(name);
    await this.page.getByLabel("Password", { exact: true }).fill(password);
    await this.button("Log in").click();
  }

  async revise(text: string): Promise<void> {
    await this.panel.getByLabel("What should change?").fill(text);
    await this.button("Revise").click();
  }
}

/** Every test also fails on a script error, a breach of the content policy, or a request to another origin. */
export const test = base.extend<{ app: App }>({
  app: async ({ page }, use) => {
    const folder = await mkdtemp(join(tmpdir(), "chalkline-"));
    const server = new Server(folder);
    await server.start();
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => {
      // Chromium logs each refusal and each lost connection, and some tests cause them.
      if (message.type() === "error" && !message.text().startsWith("Failed to load resource")) faults.push(message.text());
    });
    page.on("request", (request) => {
      if (!request.url().startsWith(server.url)) faults.push(`Requested ${request.url()}`);
    });
    await page.goto(server.url);
    await use(new App(page, server));
    await page.close();
    await server.stop();
    await rm(folder, { recursive: true });
    expect(faults).toEqual([]);
  },
});
