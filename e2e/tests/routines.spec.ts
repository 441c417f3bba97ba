import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { AxeBuilder } from "@axe-core/playwright";

import { App, expect, test } from "../support/app";
import { csv, sales } from "../support/orders";

test("a followed file moves the open page, raises an alert, and is marked when it breaks", async ({ app, page }) => {
  const folder = await mkdtemp(join(tmpdir(), "chalkline-feed-"));
  const write = (rows: string) => writeFile(join(folder, "orders.csv"), rows);
  await write("Region,Sales\nNorth,10\nSouth,20\n");
  await app.submit("Follow a file or URL", { "Path or URL": join(folder, "orders.csv") }, "Follow");
  await app.act("total sales");
  await app.button("Schedule").click();
  await app.button("New alert").click();
  const form = page.getByRole("dialog", { name: "New alert" });
  await app.fill(form, { Number: "100" });
  await form.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog", { name: "Deliveries and alerts" })).toContainText("Alert in the app when “Total sales” is above 100");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await page.keyboard.press("Escape");

  await write("Region,Sales\nNorth,10\nSouth,107\n");
  await expect(app.figure("Total sales")).toContainText("117");
  await expect(app.figure("Total sales")).toContainText("Checked");
  await expect(app.stage).toContainText("An alert is raised. Total sales is 117");
  await write("Region,Sales\nNorth,10\nSouth,10");
  await expect(app.stage).toContainText(/could not be refreshed, so this is its data of .* seems cut short/);
  await expect(app.figure("Total sales")).toContainText("117");
  await app.button("Take it anyway").click();
  await expect(app.stage).not.toContainText(/could not be refreshed|An alert is raised/);
  await rm(folder, { recursive: true });
});

test("a link that is held to some rows shows in a frame of its own site, and of no other", async ({ app, browser }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region");
  await app.server.restartForTeam();
  await app.logIn("Ada");
  let frame = "";
  const wiki = createServer((_request, response) => response.setHeader("content-type", "text/html").end(frame)).listen(0, "127.0.0.1");
  await once(wiki, "listening");
  const { port } = wiki.address() as AddressInfo;
  await app.button("Share").click();
  await app.button("Some rows, an expiry, or embedding").click();
  await app.fill(app.dialog, { Expires: "In a week", "Its rows": "Only some of Region", "Sites that may embed it": `http://localhost:${port}` });
  await app.dialog.getByRole("checkbox", { name: "East" }).check();
  expect((await new AxeBuilder({ page: app.page }).analyze()).violations).toEqual([]);
  await app.button("Make a link").click();
  frame = await app.dialog.getByLabel("To embed").inputValue();

  const reader = new App(await (await browser.newContext()).newPage(), app.server);
  await reader.page.goto(`http://localhost:${port}`);
  const inside = reader.page.frameLocator("iframe");
  await expect(inside.getByRole("figure", { name: "Total sales" })).toContainText(sales((order) => order.region === "East"));
  await expect(inside.getByRole("figure", { name: "Sales by region" })).not.toContainText("North");
  const refusal = reader.page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await reader.page.goto(`http://127.0.0.1:${port}`);
  await refusal;
  await reader.page.context().close();
  wiki.close();
});
