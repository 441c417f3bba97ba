import { AxeBuilder } from "@axe-core/playwright";

import { App, expect, test } from "../support/app";
import { csv, sales } from "../support/orders";
import { PASSWORD } from "../support/server";

test.beforeEach(async ({ app }) => {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region");
});

test("an admin logs in, makes a token and adds a viewer, who can only look", async ({ app, page }) => {
  await app.server.restartForTeam();
  await app.logIn("Ada", "a wrong guess");
  await expect(page.getByRole("alert")).toContainText("The name or the password is wrong");
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await app.logIn("Ada");

  await app.button("Ada").click();
  await app.button("API tokens").click();
  await app.dialog.getByLabel("What it is for").fill("Nightly");
  await app.button("Make a token").click();
  const token = await app.dialog.getByLabel("Your new token").inputValue();
  const answer = await fetch(`${app.server.url}/api/v1/identity`, { headers: { authorization: `Bearer ${token}` } });
  expect(await answer.json()).toEqual({ name: "Ada", role: "admin" });
  await page.keyboard.press("Escape");

  await app.button("Ada").click();
  await app.button("People").click();
  await app.dialog.getByLabel("Name", { exact: true }).fill("<i>Vic");
  await app.dialog.getByLabel("Password").fill(PASSWORD);
  await app.button("Add").click();
  await expect(app.dialog.getByRole("listitem", { name: "<i>Vic" }).getByRole("button", { pressed: true })).toHaveText("Viewer");
  await app.dialog.getByRole("listitem", { name: "<i>Vic" }).getByRole("button", { name: "Remove" }).click();
  await expect(app.dialog.getByRole("alert")).toContainText("Remove <i>Vic?");
  await app.button("Cancel").click();
  await page.keyboard.press("Escape");
  await app.button("Ada").click();
  await app.button("Log out").click();

  await app.logIn("<i>Vic");
  await app.mark("Sales by region", "North").click();
  await expect(app.figure("Total sales")).toContainText(sales((order) => order.region === "North"));
  await expect(app.button("Export")).toBeVisible();
  await expect(app.conversation.or(app.button(/^(Add widget|Data|History|Settings|Share|Source rows)$/))).toHaveCount(0);
});

test("a link shows the live dashboard with no login, until it is revoked", async ({ app, page, browser }) => {
  await app.server.restartForTeam();
  await app.logIn("Ada");
  await app.button("Share").click();
  await app.button("Make a link").click();
  const guest = new App(await (await browser.newContext()).newPage(), app.server);
  await guest.page.goto(await app.dialog.getByLabel("Link").inputValue());
  await guest.mark("Sales by region", "East").click();
  await expect(guest.figure("Total sales")).toContainText(sales((order) => order.region === "East"));
  await expect(guest.conversation.or(guest.button(/^(Add widget|Export|Share|Source rows)$/))).toHaveCount(0);
  expect((await new AxeBuilder({ page: guest.page }).analyze()).violations).toEqual([]);

  await page.keyboard.press("Escape");
  await app.act("add total profit");
  await expect(guest.figure("Total profit")).toBeVisible();
  await app.button("Share").click();
  await app.button("Revoke the link").click();
  await expect(guest.page.getByText("This link was revoked")).toBeVisible();
  await guest.page.context().close();
});

test("a dataset and a dashboard are deleted only after a warning", async ({ app, page }) => {
  await app.button("Data").click();
  await app.button("Delete").click();
  await expect(app.dialog).toContainText("Undo cannot bring them back");
  await app.button("Delete for good").click();
  await expect(app.conversation).toContainText("Deleted “orders” with its files and 2 widgets");
  await expect(page.getByText("Drop files here")).toBeVisible();

  await app.button("Untitled dashboard").click();
  await app.button("Delete this dashboard").click();
  await app.button("Delete for good").click();
  await expect(page.getByRole("heading", { name: "Dashboards" })).toBeVisible();
  await page.goto(app.server.url);
  await expect(page.getByText("Drop files here")).toBeVisible();
  await expect(app.conversation).not.toContainText("orders");
});

test("an admin lets an editor write SQL", async ({ app, page }) => {
  await app.server.restartForTeam();
  await app.logIn("Ada");
  await app.button("Ada").click();
  await app.button("People").click();
  await app.fill(app.dialog, { Name: "Eve", Role: "Editor" });
  await app.dialog.getByLabel("Password").fill(PASSWORD);
  await app.button("Add").click();
  const box = app.dialog.getByRole("checkbox", { name: "May write SQL" });
  await expect(box).not.toBeChecked();
  await box.click();
  await expect(box).toBeChecked();
  const accounts = await page.evaluate(async () => (await fetch("/api/v1/accounts")).text());
  expect(accounts).toContain('"name":"Eve","role":"editor","allow_sql":true');
});
