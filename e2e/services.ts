import type { Browser } from "@playwright/test";

import { App, expect, test } from "./support/app";
import { CLIENT, startProvider } from "./support/identity";
import { csv, sales } from "./support/orders";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region");
});

/** In a browser of their own, from the dashboard's address. */
async function signOn(browser: Browser, app: App, name: string, address: string): Promise<App> {
  const person = new App(await (await browser.newContext()).newPage(), app.server);
  // The provider's own pages ask for a font from the internet.
  await person.page.route((url) => !["localhost", "127.0.0.1"].includes(url.hostname), (route) => route.abort());
  await person.page.goto(address);
  await person.page.getByRole("link", { name: "Use single sign-on" }).click();
  await person.page.locator("[name=login]").fill(name);
  await person.page.locator("[name=password]").fill("any");
  await person.button("Sign-in").click();
  await person.button("Continue").click();
  return person;
}

test("single sign-on gives each person the role and the rows of their groups", async ({ app, page, browser }) => {
  const groups = { nora: ["north"], ada: ["north", "analysts"], sam: ["sales"] };
  const provider = await startProvider(`${app.server.url}/api/v1/sign-on/callback`, groups);
  await app.server.restartForTeam();
  await app.logIn("Ada");
  await app.button("Settings").click();
  await app.button("Mail and access").click();
  await app.fill(app.dialog, { Issuer: provider.issuer, "Client ID": CLIENT.id, "Groups of viewers": "north", "Groups of editors": "analysts" });
  await app.dialog.getByLabel("Client secret").fill(CLIENT.secret);
  await app.button("Save").click();
  await app.button("Share").click();
  await app.fill(app.dialog, { "Person or group": "north (group)", "Their rows": "Only some of Region" });
  await app.dialog.getByRole("checkbox", { name: "North" }).check();
  await app.button("Add").click();
  await expect(app.dialog).toContainText("Only where Region is North");

  const nora = await signOn(browser, app, "nora", page.url());
  await expect(nora.figure("Total sales")).toContainText(sales((order) => order.region === "North"));
  await expect(nora.stage).toContainText("Only rows where Region is North");
  const namesake = await signOn(browser, app, "ada", page.url());
  await expect(namesake.button("ada (2)")).toBeVisible();
  expect(await namesake.page.evaluate(async () => (await fetch("/api/v1/identity")).text())).toContain('"role":"editor"');
  await expect((await signOn(browser, app, "sam", page.url())).page.getByRole("alert")).toContainText("no group that may use");

  groups.nora = [];
  await expect((await signOn(browser, app, "nora", page.url())).page.getByRole("alert")).toContainText("no group that may use");
  expect(await nora.page.evaluate(async () => (await fetch("/api/v1/identity")).status)).toBe(401);
  await nora.page.goto(`${app.server.url}/api/v1/sign-on/callback?code=stolen&state=other`);
  await expect(nora.page.getByRole("alert")).toContainText("began in another browser");
  provider.stop();
});

test("a delivery that is asked for in words reaches a real inbox", async ({ app, request }) => {
  await app.button("Settings").click();
  await app.button("Mail and access").click();
  const port = process.env.CHALKLINE_TEST_SMTP_PORT ?? "";
  await app.fill(app.dialog, { "SMTP server": "localhost", Port: port, "SMTP user": "charts", "Send from": "charts@example.com" });
  await app.dialog.getByLabel("SMTP password").fill("s3cret");
  await app.button("Save and send a test").click();
  await expect(app.dialog).toContainText("A test went to charts@example.com");
  await app.button("Save").click();

  await app.say("Email this to team@example.com every Monday at 8");
  await app.page.getByRole("button", { name: /^(Allow|Approve)/ }).first().click();
  await expect(app.conversation).toContainText("Set up: Email the dashboard as a PDF to team@example.com every Monday at 08:00");
  await app.button("Schedule").click();
  await app.button("Send a test").click();
  await expect(app.dialog.getByRole("list", { name: "Log" })).toContainText("Sent");
  const found = await request.get(`${process.env.CHALKLINE_TEST_MAILPIT ?? ""}/api/v1/search?query=to:team@example.com`);
  expect(await found.text()).toContain(sales(() => true));
});
