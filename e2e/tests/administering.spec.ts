import { existsSync } from "node:fs";

import { type App, expect, test } from "../support/app";
import { csv } from "../support/orders";
import { chalkline, PASSWORD } from "../support/server";

async function asTeam(app: App, name: string): Promise<void> {
  await app.add({ "orders.csv": csv() });
  await app.act("total sales; sales by region");
  await app.server.restartForTeam();
  app.server.user(["add", "Eve", "--role", "editor"]);
  await app.logIn(name);
  await expect(app.button(name)).toBeVisible();
}

test("a session that ends in mid-edit is taken up again, with the edit", async ({ app, page }) => {
  await asTeam(app, "Eve");
  await app.menu("Total sales", "Edit");
  await app.fill(page.getByRole("complementary"), { Title: "Takings" });
  await page.context().clearCookies();
  await page.getByLabel("Rounded").check();
  await expect(app.dialog).toContainText("Your session has ended");
  await app.logIn("Eve");
  await app.button("Save").click();
  await expect(app.figure("Takings")).toContainText("884K");

  await page.context().clearCookies();
  await app.mark("Sales by region", "East").click();
  await expect(page.locator("figure")).toHaveCount(0);
  await app.logIn("Eve");
  await expect(app.figure("Takings")).toBeVisible();
});

test("under another name the page says where to go", async ({ app, browser }) => {
  await app.server.restartForTeam();
  const other = await browser.newPage();
  await other.goto(app.server.url.replace("127.0.0.1", "localhost"));
  await other.getByRole("link", { name: `Open ${app.server.url}` }).click();
  await expect(other.getByRole("heading", { name: "Log in" })).toBeVisible();
  await other.close();
});

test("an admin sees and revokes a person's token", async ({ app, page }) => {
  await asTeam(app, "Eve");
  await app.button("Eve").click();
  await app.button("API tokens").click();
  await app.dialog.getByLabel("What it is for").fill("Nightly");
  await app.button("Make a token").click();
  const headers = { authorization: `Bearer ${await app.dialog.getByLabel("Your new token").inputValue()}` };
  const status = async (route: string) => (await fetch(`${app.server.url}/api/v1/${route}`, { headers })).status;
  expect([await status("identity"), await status("accounts/Ada/tokens")]).toEqual([200, 403]);

  await page.context().clearCookies();
  await page.reload();
  await app.logIn("Ada");
  await app.button("Ada").click();
  await app.button("People").click();
  await app.dialog.getByRole("listitem", { name: "Eve" }).getByRole("button", { name: "Tokens" }).click();
  await app.button("Revoke Nightly").click();
  await expect(app.dialog).toContainText("No tokens");
  expect(await status("identity")).toBe(401);
});

test("a new password from the command line lifts a lock, and a mistyped folder is not made", async ({ app, page }) => {
  await app.server.restartForTeam();
  await page.reload();
  for (const refusal of [...Array<string>(5).fill("is wrong"), "too many"]) {
    await app.logIn("Ada", "a wrong guess");
    await expect(page.getByRole("alert")).toContainText(refusal);
    await page.getByLabel("Password").fill("");
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
  app.server.user(["password", "Ada"]);
  await app.logIn("Ada", PASSWORD);
  await expect(app.button("Ada")).toBeVisible();

  const mistyped = `${app.server.folder}-mistyped`;
  expect(() => chalkline(["user", "list", "--data-dir", mistyped])).toThrow("There is no Chalkline data in");
  expect(existsSync(mistyped)).toBe(false);
});

test("an editor is not offered what only an admin may allow", async ({ app }) => {
  await asTeam(app, "Eve");
  await app.say("remove total sales");
  await expect(app.button("Allow once")).toBeVisible();
  await expect(app.button("Always allow")).toHaveCount(0);
});

test("a wait is typed in any unit, and a model's key is removed", async ({ app, page }) => {
  await app.button("Settings").click();
  await app.fill(app.dialog, { Planner: "OpenAI, or a compatible endpoint", Model: "small", "Seconds to wait": "a while" });
  await app.dialog.getByLabel("Key", { exact: true }).fill("not-a-real-key");
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("“a while” is no time to wait");
  await app.fill(app.dialog, { "Seconds to wait": "3 minutes" });
  await app.button("Save").click();
  await expect(app.dialog).toBeHidden();

  await app.button("Settings").click();
  await expect(app.dialog.getByLabel("Seconds to wait")).toHaveValue("180");
  expect(existsSync(`${app.server.folder}/model.key`)).toBe(true);
  await app.button("Remove the key").click();
  await expect(app.dialog).toContainText("The stored key is removed");
  expect(existsSync(`${app.server.folder}/model.key`)).toBe(false);
});
