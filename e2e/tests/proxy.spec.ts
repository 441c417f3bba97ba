import { mkdir } from "node:fs/promises";

import { App, expect, test } from "../support/app";
import { csv, orders, sales } from "../support/orders";
import { Proxy } from "../support/proxy";

/** From a file to a reviewed dashboard, a pick and its rows. */
async function mainFlow(app: App, file: string): Promise<void> {
  await app.add({ "orders.csv": file });
  await app.say("total sales; sales by region");
  await app.revise("add sales by month");
  await expect(app.panel).toContainText("Version 2");
  await app.button("Approve & Execute").click();
  await expect(app.figure("Sales by month")).toContainText("Checked");
  await app.mark("Sales by region", "East").click();
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.region === "East"));
  await app.button("Source rows").click();
  await expect(app.dialog.getByLabel("Totals")).toContainText(sales((order) => order.region === "East"));
  await app.button("Close").click();
  await app.page.evaluate(() => history.back());
  await expect(app.figure("Total sales")).toContainText("884,100");
}

test("the main flow works behind nginx with TLS, as the manual sets it up", async ({ app, browser }) => {
  await app.page.goto("about:blank");
  const folder = `${app.server.folder}/proxy`;
  await mkdir(folder);
  const proxy = await Proxy.start(folder, app.server.url);
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  try {
    await app.server.restartForTeam(proxy.url);
    const there = new App(await context.newPage(), app.server);
    await there.page.goto(proxy.url);
    await there.logIn("Ada");
    // Larger than nginx lets through by default.
    await mainFlow(there, csv(orders.map((order) => ({ ...order, city: order.city.padEnd(3_000, "x") }))));
    const cookies = (await context.cookies()).sort((one, other) => one.name.localeCompare(other.name));
    expect(cookies).toMatchObject(["chalkline", "chalkline-browser"].map((name) => ({ name, secure: true, httpOnly: true })));
    await there.button("Export").click();
    expect((await there.download(() => there.button("PNG For a slide").click())).bytes.subarray(1, 4).toString()).toBe("PNG");
    await there.button("Share").click();
    await there.button("Make a link").click();
    await expect(there.dialog.getByLabel("Link")).toHaveValue(new RegExp(`^${proxy.url}/`));
  } finally {
    await context.close();
    await proxy.stop();
  }
});
